"""Evaluations on PARSEME's corpora: the MICE paper's section 5.4, and finding idioms in plain text."""

from collections.abc import Iterator, Sequence
from dataclasses import astuple, replace

from annotation import figures
from annotation.agreement.tables import Table, Value
from detection.mice import registry, scores
from detection.mice.examples import Example, Splits, by_sentence, divide, hold_out, sample
from detection.mice.experiments.bench import Bench, title
from detection.mice.experiments.output import SCORES, Figure, Output, cells
from projects.errors import UserError


def balanced(examples: Sequence[Example], seed: int) -> Splits:
    """Every sentence with an idiom and as many without, split 60:10:30."""
    sentences = [max(group, key=lambda each: bool(each.idiomatic)) for group in by_sentence(examples)]
    idiomatic, plain = ([each for each in sentences if each.idiomatic == label] for label in (True, False))
    rest, test = hold_out(idiomatic + sample(plain, len(idiomatic), seed) if idiomatic else [], 0.3, seed)
    return Splits(*hold_out(rest, 1 / 7, seed), test)


def cross_lingual(bench: Bench) -> Iterator[Output]:
    """Has this sentence an idiom? Learned from the main dataset, from the language itself, and from both."""
    recipes = bench.recipes(["majority", "mice"])
    if any(map(registry.is_told, recipes)):
        raise UserError("Here only idiomatic sentences have a span, so a model that is told it cannot be tested.")
    main = divide([replace(each, split="") for each in bench.examples], bench.seed) if bench.examples else None
    transferred = bench.train(recipes, main) if main else {}
    rows: list[list[Value]] = []
    bars = {}
    for language, examples in bench.parseme.items():
        own = balanced(examples, bench.seed)
        if not own.train or not own.test:
            raise UserError(f"{language} has too few sentences with an idiom.")
        trained = {"the main dataset": transferred, language: bench.train(recipes, own)}
        if main:
            trained["both"] = bench.train(recipes, replace(own, train=[*own.train, *main.train]))
        for source, models in trained.items():
            for recipe, model in models.items():
                result = scores.of_sentences(own.test, model.predict(own.test, bench.progress))
                rows.append([language, source, title(recipe), result.items, *cells(result)])
                bars[f"{language}: {title(recipe)} from {source}"] = result.macro_f1
    header = ["Language", "Trained on", "Model", "Test sentences", *SCORES]
    yield Table("cross-lingual", "Sentences with and without an idiom, in balanced PARSEME sets", header, rows)
    yield Figure("cross-lingual", figures.bars(bars, "Macro F1"))


def tagging(bench: Bench) -> Iterator[Output]:
    """PARSEME's MWE-based F1, on the files' own splits where they have them."""
    recipes = bench.recipes(["lexicon", "tagger"])
    if not all(registry.MODELS[each.model].finds for each in recipes):
        raise UserError("Only tagger and lexicon mark idioms in plain text.")
    rows: list[list[Value]] = []
    for name, examples in (bench.parseme or {"The main dataset": bench.examples}).items():
        splits = divide(examples, bench.seed, test_share=0.3, needs_literal=False)
        for recipe, predictions in bench.run(recipes, splits).items():
            rows.append([name, title(recipe), *astuple(scores.of_spans(splits.test, [p.spans for p in predictions]))])
    header = ["Corpus", "Model", "Test idioms", "Precision", "Recall", "MWE-based F1"]
    yield Table("tagging", "Marking idioms in plain text", header, rows)
