"""Discovery of MAGPIE's hidden idioms, and the ranking of unseen Italian expressions.

With `tuning`, both run on folds that the reported figures do not test on.
"""

import json
import sys
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from benchmarks.common import DATA, KEPT, at_most, command, examples_of, installation, kept_runtime
from corpus.query.ranking import interpolated_precision
from detection.discovery import ranking
from detection.discovery.wording import Wording
from detection.mice import registry
from detection.mice.detector import Detector
from detection.mice.encoders import names
from detection.mice.examples import Example, Splits, divide, sample

TOP = 500
TUNING = "tuning" in sys.argv


def train_tagger(examples: Sequence[Example]) -> None:
    rows = [replace(each, split="") for each in at_most(8, [each for each in examples if (each.fold or 0) > 1])]
    detector = Detector.train(registry.recipe("tagger", names.DEFAULT), divide(rows, 0), kept_runtime())
    (KEPT / "tagger").mkdir()
    for name, content in detector.files().items():
        (KEPT / "tagger" / name).write_bytes(content)


def magpie() -> None:
    """A list holds an idiom if an entry has the same lemmas, apart from articles, possessives and open slots."""
    examples, fold, wording = examples_of("magpie"), int(TUNING), Wording("en")
    if not (KEPT / "tagger").exists():
        train_tagger(examples)
    hidden = sample([each for each in examples if each.fold == fold], 3_000 if TUNING else None, 0)
    idioms = {wording.key_of(each.expression) for each in hidden}

    def held(forms: Iterable[str]) -> int:
        return len(idioms.intersection(map(wording.key_of, forms)))

    with installation() as home:
        from corpus import search
        from corpus.query.measures import TITLES
        from projects.models import Project

        treebank = (
            []
            if TUNING
            else [
                line.split("\t") for path in sorted(DATA.glob("conllu/en_*")) for line in path.read_text().splitlines()
            ]
        )
        sentences, words = [each.tokens for each in hidden], []
        for cells in treebank:
            if cells[0].isdigit():
                words.append(cells[1])
            elif words and cells == [""]:
                sentences, words = [*sentences, tuple(words)], []
        np.random.default_rng(0).shuffle(sentences)
        (home / "mixed.jsonl").write_text("".join(json.dumps({"tokens": each}) + "\n" for each in sentences))
        (home / "known.txt").write_text(
            "\n".join(sorted({each.expression for each in examples if (each.fold or 0) > fold}))
        )
        command("ingest", home / "mixed.jsonl", home / "known.txt", "--project", "p", "--language", "en")
        (home / "cache/vectors.sqlite").symlink_to(KEPT / "cache/vectors.sqlite")
        seconds, memory = command(
            "discover", "--project", "p", "--detector", KEPT / "tagger", "--output", KEPT / "found.jsonl"
        )
        found = [json.loads(line)["expression"] for line in (KEPT / "found.jsonl").read_text().splitlines()]
        print(
            f"{len(sentences):,} sentences hide {len(idioms)} idioms. The scan took {seconds:.0f} s and {memory:.0f} MB"
        )
        print(f"discovery: {held(found[:TOP])} in the top {TOP}, {held(found)} in all {len(found):,}")
        for sizes in (["2"], ["3"], ["4"], ["2", "3", "4"]):
            word = r'[lemma="\p{L}.*"]'
            lists = [search.run(Project.objects.get(), search.Search(f"{word}{{{n}}}")).candidates() for n in sizes]
            results = {}
            for measure in lists[0].available():
                for floor in (1, 3, 5):
                    tops = [(own, own.ranked(measure, floor)[:TOP]) for own in lists]
                    scored = [
                        pair
                        for own, top in tops
                        for pair in zip(-own.scores[measure][top], own.forms(top), strict=True)
                    ]
                    count = held(form for _score, form in sorted(scored)[:TOP])
                    results[TITLES[measure]] = max(count, results.get(TITLES[measure], 0))
            print(f"n-grams of {', '.join(sizes)}, at the best frequency floor: {results}", flush=True)


def italian() -> None:
    """The ranking that the inbox uses, over a sample of each expression's lines, as a scan takes it."""
    examples, wording = examples_of("italian-verb-noun"), Wording("it")
    tested, trained = ([2], [3, 4]) if TUNING else ([0, 1], [2, 3, 4])

    def appraise(train_folds: Sequence[int], test_folds: Sequence[int]) -> list[tuple[ranking.Features, bool]]:
        train = at_most(20, [each for each in examples if each.fold in train_folds])
        detector = Detector.train(registry.recipe("mice-span", names.DEFAULT), Splits(train, ()), kept_runtime())
        groups = defaultdict(list)
        for each in examples:
            if each.fold in test_folds:
                groups[each.key].append(each)
        samples = [sample(group, 20, 0) for group in groups.values()]
        predictions = iter(detector.predict([each for lines in samples for each in lines]))
        return [
            (
                ranking.features(
                    [next(predictions).probability for _ in lines],
                    tagged=0,
                    frequency=len(group),
                    association=0,
                    fixedness=wording.fixedness(lines),
                ),
                2 * sum(bool(each.idiomatic) for each in group) > len(group),
            )
            for group, lines in zip(groups.values(), samples, strict=True)
        ]

    rows, truth = zip(*appraise(trained, tested), strict=True)
    answers = appraise(trained[1:], trained[:1])
    print(f"{len(rows)} unseen expressions, {sum(truth)} of them idiomatic")
    for title, values in {
        "frequency": np.array([row["frequency"] for row in rows]),
        "mean probability": np.array([row["idiomaticity"] for row in rows]),
        "discovery's ranking": ranking.scores(rows),
        f"the same after {len(answers)} answers on other expressions": ranking.scores(rows, answers),
    }.items():
        print(f"{title}: 11-point IAP {np.mean(interpolated_precision(values, np.array(truth))):.3f}", flush=True)


if __name__ == "__main__":
    for part in [each for each in (magpie, italian) if each.__name__ in sys.argv] or (magpie, italian):
        part()
