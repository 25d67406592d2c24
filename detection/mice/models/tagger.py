"""`tagger`: a GRU over frozen word vectors that marks idioms in a sentence, with no candidate given."""

import math
from collections.abc import Sequence
from functools import partial

import numpy as np
import torch
from torch import nn

from detection.mice import recurrent, scores
from detection.mice.arrays import Floats, Weights
from detection.mice.encoders.hardware import device_named
from detection.mice.examples import Example, Splits, by_sentence
from detection.mice.model import Model, Prediction
from detection.mice.recurrent import Network, Schedule
from projects.progress import Progress, silent

OUTSIDE, FIRST, LATER = range(3)
MAX_GAP = 12
BATCH, EPOCHS, MIN_STEPS = 16, 8, 300
LEANINGS = (0.0, 0.5, 1.0, 1.5, 2.0, 2.5, 3.0)
"""Log-odds towards “idiom” that are tried on dev. Idioms are rare, and a plain fit marks too few."""


class Standardise(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.centre, self.spread = nn.Buffer(torch.zeros(width)), nn.Buffer(torch.ones(width))
        self.dropout = nn.Dropout1d(0.2)  # the same channels for a whole sentence

    def forward(self, words: torch.Tensor) -> torch.Tensor:
        dropped: torch.Tensor = self.dropout(((words.float() - self.centre) / self.spread).transpose(1, 2))
        return dropped.transpose(1, 2)


def _targets(instances: Sequence[Example]) -> torch.Tensor:
    targets = torch.full([len(instances[0].tokens)], OUTSIDE)
    for span in sorted(each.span for each in instances if each.idiomatic):
        targets[list(span)] = LATER
        targets[span[0]] = FIRST
    return targets


def spans_in(tags: Floats) -> dict[tuple[int, ...], float]:
    """From tokens x tags. A marked word joins the one before it unless it opens an idiom. One word alone is none."""
    inside, spans = 1 - tags[:, OUTSIDE], list[list[int]]()
    for index in np.flatnonzero(inside >= 0.5).tolist():
        gap = index - spans[-1][-1] - 1 if spans else math.inf
        opens = tags[index, FIRST] > tags[index, LATER] and not (gap == 0 and len(spans[-1]) == 1)
        if opens or gap > MAX_GAP:
            spans.append([])
        spans[-1].append(index)
    return {tuple(span): float(inside[span].mean()) for span in spans if len(span) > 1}


def _prediction(example: Example, tags: Floats) -> Prediction:
    inside, spans = (1 - tags[:, OUTSIDE]).astype(float), spans_in(tags)
    weakest_guess = 0.49 * np.sort(inside)[-2:].mean()
    probability = inside[list(example.span)].mean() if example.span else max(spans.values(), default=weakest_guess)
    return Prediction(float(probability), np.column_stack([1 - inside, np.zeros(len(inside)), inside]), spans)


class Tagger(Model):
    def _inputs(self, examples: Sequence[Example], progress: Progress) -> list[torch.Tensor]:
        return list(map(torch.from_numpy, self.vectors.words([e.tokens for e in examples], progress, middle=True)))

    def _build(self, entry: Standardise) -> None:
        self.network = Network(len(entry.centre), 3, per_token=True, entry=entry).to(device_named(self.runtime.device))

    def _best_leaning(self, examples: Sequence[Example], inputs: Sequence[torch.Tensor]) -> tuple[float, float]:
        """The MWE-based F1 on dev, and the leaning that reaches it."""
        plain, results = [each.numpy() for each in self.network.probabilities(inputs)], {}
        for leaning in LEANINGS:
            leaned = (each * [math.exp(-leaning), 1, 1] for each in plain)
            found = [spans_in(each / each.sum(1, keepdims=True)) for each in leaned]
            results[leaning] = scores.of_spans(examples, found).f1
        best = max(results, key=results.__getitem__)
        return results[best], best

    def fit(self, splits: Splits, progress: Progress = silent) -> None:
        sentences = by_sentence(splits.train)
        inputs, cut = self._inputs([*(each[0] for each in sentences), *splits.dev], progress), len(sentences)
        sample = torch.cat(inputs[: cut : cut // 1_000 + 1]).float()
        entry = Standardise(sample.shape[1])
        entry.centre[:], entry.spread[:] = sample.mean(0), sample.std(0) + 1e-3
        epochs = max(EPOCHS, math.ceil(MIN_STEPS / math.ceil(cut / BATCH)))
        schedule = Schedule(partial(torch.optim.AdamW, lr=0.001, weight_decay=0.1, fused=True), epochs, BATCH)
        on_dev = partial(self._best_leaning, splits.dev, inputs[cut:])
        with recurrent.seeded(self.recipe.seed):
            self._build(entry)
            targets = [_targets(each) for each in sentences]
            recurrent.fit(self.network, inputs[:cut], targets, schedule, lambda: on_dev()[0], progress)
        self.network.output.bias.data[OUTSIDE] -= on_dev()[1]

    def predict(self, examples: Sequence[Example], progress: Progress = silent) -> list[Prediction]:
        tags = self.network.probabilities(self._inputs(examples, progress))
        return [_prediction(example, own.numpy()) for example, own in zip(examples, tags, strict=True)]

    def weights(self) -> Weights:
        return recurrent.weights_of(self.network)

    def restore(self, weights: Weights) -> None:
        self._build(Standardise(len(weights["entry.centre"])))
        recurrent.restore(self.network, weights)
