"""The tagger's baseline: every match of an idiom that training has seen is an idiom."""

import tempfile
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from corpus.formats.lemmas import lemmatise
from corpus.query import matcher
from corpus.query.index import Index, Row, write_index
from detection.mice import arrays, scores
from detection.mice.arrays import Weights
from detection.mice.examples import Example, Splits
from detection.mice.model import IDIOMATIC, OUTSIDE, TOKEN_CLASSES, Model, Prediction
from projects.progress import Progress, silent

GAPS = (2, 0, 1, 4, 8)
"""Gap limits that are tried on dev. The first stands if none is better."""


def _matches(forms: Sequence[str], examples: Sequence[Example], gap: int) -> list[dict[tuple[int, ...], float]]:
    found: dict[int, dict[tuple[int, ...], float]] = defaultdict(dict)
    rows = [
        Row(n, None, e.language, "\t".join(e.tokens), "\t".join(e.lemmas or lemmatise(e.tokens, e.language)), "", "")
        for n, e in enumerate(examples)
    ]
    with tempfile.TemporaryDirectory() as folder:
        write_index(Path(folder), rows, ())
        for language in {each.language for each in examples}:
            for match in matcher.find(Index(Path(folder)), forms, language, language, gap):
                found[match.sentence_id][match.span] = 1.0
    return [found[number] for number in range(len(examples))]


class Lookup(Model):
    def fit(self, splits: Splits, progress: Progress = silent) -> None:
        self.forms = sorted({each.expression or each.key for each in splits.train if each.idiomatic})
        self.gap = max(GAPS, key=lambda gap: scores.of_spans(splits.dev, _matches(self.forms, splits.dev, gap)).f1)

    def predict(self, examples: Sequence[Example], progress: Progress = silent) -> list[Prediction]:
        predictions = []
        for example, spans in zip(examples, _matches(self.forms, examples, self.gap), strict=True):
            marked = np.isin(range(len(example.tokens)), [index for span in spans for index in span])
            tokens = np.eye(len(TOKEN_CLASSES))[np.where(marked, IDIOMATIC, OUTSIDE)]
            probability = marked[list(example.span)].mean() if example.span else marked.any()
            predictions.append(Prediction(float(probability), tokens, spans))
        return predictions

    def weights(self) -> Weights:
        return {"lexicon": arrays.packed([self.forms, self.gap])}

    def restore(self, weights: Weights) -> None:
        self.forms, self.gap = arrays.unpacked(weights["lexicon"])
