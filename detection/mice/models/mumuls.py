"""The MUMULS baseline (Klyueva et al., 2017): MICE's networks over embeddings learned from scratch."""

from collections import Counter
from collections.abc import Sequence

import torch
from torch import nn

from corpus.formats.lemmas import lemmatise
from detection.mice import arrays
from detection.mice.arrays import Weights
from detection.mice.examples import Example, Splits
from detection.mice.models.paper import Mice
from detection.mice.recurrent import Network, Schedule
from projects.progress import Progress, silent

WIDTH = 100
COLUMNS = 3
MIN_COUNT = 2
"""Rarer values share the embedding that unknown ones get, which thus is trained too."""


def _values(example: Example) -> list[list[str]]:
    """Each token's form, lemma and tag."""
    lemmas = example.lemmas or lemmatise(example.tokens, example.language)
    rows = zip(example.tokens, lemmas, example.tags or [""] * len(lemmas), strict=True)
    return [[f"{column} {value}" for column, value in enumerate(row)] for row in rows]


class Mumuls(Mice):
    schedule = Schedule(lambda parameters: torch.optim.Adam(parameters, fused=True), epochs=10, batch=64)

    def inputs(self, examples: Sequence[Example], progress: Progress) -> list[torch.Tensor]:
        return [torch.tensor([[self.numbers.get(value, 0) for value in row] for row in _values(e)]) for e in examples]

    def network(self, width: int, classes: int, *, per_token: bool) -> Network:
        embedding = nn.Embedding(len(self.numbers) + 1, WIDTH)
        nn.init.uniform_(embedding.weight, -0.05, 0.05)
        return Network(COLUMNS * WIDTH, classes, per_token=per_token, entry=nn.Sequential(embedding, nn.Flatten(2)))

    def fit(self, splits: Splits, progress: Progress = silent) -> None:
        counts = Counter(value for each in splits.train for row in _values(each) for value in row)
        known = [value for value, count in counts.items() if count >= MIN_COUNT]
        self.numbers = {value: number for number, value in enumerate(known, 1)}
        super().fit(splits, progress)

    def weights(self) -> Weights:
        return super().weights() | {"vocabulary": arrays.packed(self.numbers)}

    def restore(self, weights: Weights) -> None:
        self.numbers = arrays.unpacked(weights["vocabulary"])
        super().restore({name: array for name, array in weights.items() if name != "vocabulary"})
