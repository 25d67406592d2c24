"""The MICE paper's evaluations on one dataset: its sections 5.1 to 5.3, and 5.5."""

import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from annotation import figures
from annotation.agreement.tables import Table, Value
from detection.mice import scores
from detection.mice.examples import Example, Splits, divide, sample
from detection.mice.experiments.bench import PAPER, Bench, title
from detection.mice.experiments.output import SCORES, Figure, Output, cells
from projects.errors import UserError

TEST_SHARE = 0.3
TEST_FOLDS = (0, 1)
SHARES = (1.0, 0.8, 0.6, 0.4, 0.2, 0.1)


def seen_splits(bench: Bench) -> Splits:
    """The file's own, or else the paper's 63:7:30."""
    return divide(bench.examples, bench.seed, test_share=TEST_SHARE)


def _without(examples: Sequence[Example], hidden: set[str], seed: int) -> Splits:
    """Those expressions are the test set. A sentence of theirs that also holds another is kept out of training."""
    test = [each for each in examples if each.key in hidden]
    sentences = {each.tokens for each in test}
    return replace(divide((replace(e, split="") for e in examples if e.tokens not in sentences), seed), test=test)


def unseen_splits(bench: Bench) -> Splits:
    """The expressions of folds 0 and 1 are for testing or, if the file has no folds, a random 30% of them."""
    keys = sorted({each.key for each in bench.examples})
    if len(keys) < 2:
        raise UserError("Testing on unseen idioms needs at least two expressions.")
    hidden = {each.key for each in bench.examples if each.fold in TEST_FOLDS}
    drawn = random.Random(bench.seed).sample(keys, max(1, round(TEST_SHARE * len(keys))))
    return _without(bench.examples, hidden or set(drawn), bench.seed)


def _compare(bench: Bench, splits: Splits, name: str, setting: str) -> Iterator[Output]:
    results = bench.run(bench.recipes(PAPER, tokens=True), splits)
    sizes = f"{len(splits.train):,} train, {len(splits.dev):,} dev and {len(splits.test):,} test instances"
    for task, measure in [("sentences", scores.of_sentences), ("tokens", scores.of_tokens)]:
        scored = {title(recipe): measure(splits.test, each) for recipe, each in results.items()}
        caption = f"Classifying {task}, {setting} ({sizes}). † is told the span or the expression."
        yield Table(f"{name}-{task}", caption, ["Model", *SCORES], [[own, *cells(s)] for own, s in scored.items()])
        yield Figure(f"{name}-{task}", figures.bars({own: each.macro_f1 for own, each in scored.items()}, "Macro F1"))


def seen(bench: Bench) -> Iterator[Output]:
    return _compare(bench, seen_splits(bench), "seen", "idioms seen in training")


def unseen(bench: Bench) -> Iterator[Output]:
    return _compare(bench, unseen_splits(bench), "unseen", "idioms unseen in training")


def left_out(bench: Bench) -> Iterator[Output]:
    """One detector for each idiom, trained on all the others."""
    rows: list[list[Value]] = []
    f1s = defaultdict(list)
    for key in sorted({each.key for each in bench.examples}):
        splits = _without(bench.examples, {key}, bench.seed)
        for recipe, predictions in bench.run(bench.recipes(["mice"]), splits).items():
            result = scores.of_sentences(splits.test, predictions)
            idiomatic = sum(bool(each.idiomatic) for each in splits.test)
            rows.append([splits.test[0].expression or key, title(recipe), result.items, idiomatic, *cells(result)])
            f1s[title(recipe)].append(result.f1)
    header = ["Expression", "Model", "Instances", "Idiomatic", *SCORES]
    yield Table("left-out", "Each idiom, classified by a detector trained on the others", header, rows)
    yield Figure("left-out", figures.histogram(f1s, "F1 of the idiom left out", "Idioms"))


def size(bench: Bench) -> Iterator[Output]:
    """Less and less to train on, and the same test set."""
    whole, sizes, curves = seen_splits(bench), [], defaultdict(list)
    rows: list[list[Value]] = []
    for share in SHARES:
        train = sample(whole.train, round(share * len(whole.train)), bench.seed)
        if len({each.idiomatic for each in train}) < 2:
            break
        sizes.append(len(train))
        for recipe, predictions in bench.run(bench.recipes(["mice"]), replace(whole, train=train)).items():
            result = scores.of_sentences(whole.test, predictions)
            rows.append([title(recipe), len(train), *cells(result)])
            curves[title(recipe)].append(result.macro_f1)
    yield Table("size", "The effect of the training set's size", ["Model", "Trained on", *SCORES], rows)
    yield Figure("size", figures.curves(sizes, curves, "Training instances", "Macro F1"))


def balance(bench: Bench) -> Iterator[Output]:
    """As many idiomatic as literal instances of each expression, against a random set of the same sizes."""
    groups: dict[str, list[Example]] = defaultdict(list)
    for each in bench.examples:
        groups[each.key].append(each)
    sets: dict[str, list[Example]] = {"Balanced": [], "Imbalanced": []}
    for group in groups.values():
        classes = [[each for each in group if each.idiomatic == label] for label in (True, False)]
        if count := min(map(len, classes)):
            sets["Balanced"] += [each for own in classes for each in sample(own, count, bench.seed)]
            sets["Imbalanced"] += sample(group, 2 * count, bench.seed)
    rows: list[list[Value]] = []
    for name, examples in sets.items():
        splits = seen_splits(replace(bench, examples=examples))
        for recipe, predictions in bench.run(bench.recipes(["majority", "mice"]), splits).items():
            rows.append([name, title(recipe), len(splits.train), *cells(scores.of_sentences(splits.test, predictions))])
    yield Table("balance", "The effect of balancing each idiom", ["Dataset", "Model", "Trained on", *SCORES], rows)
