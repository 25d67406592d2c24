"""`mice`, as Škvorc, Gantar and Robnik-Šikonja describe it: one GRU for the sentence task, and one for tokens."""

from collections.abc import Sequence
from functools import partial

import numpy as np
import torch
from torch import nn

from detection.mice import recurrent
from detection.mice.arrays import Weights
from detection.mice.encoders.hardware import device_named
from detection.mice.examples import Example, Splits
from detection.mice.model import TOKEN_CLASSES, Model, Prediction, token_classes
from detection.mice.recurrent import Network, Schedule
from detection.mice.scores import macro_f1
from projects.progress import Progress, silent, within


def _targets(examples: Sequence[Example], network: Network) -> list[torch.Tensor]:
    return [torch.tensor(token_classes(e) if network.per_token else [int(bool(e.idiomatic))]) for e in examples]


def _macro_f1(network: Network, sentences: Sequence[torch.Tensor], targets: Sequence[torch.Tensor]) -> float:
    return macro_f1(torch.cat(list(targets)), torch.cat(network.probabilities(sentences)).argmax(1)) if targets else 0


class Mice(Model):
    schedule = Schedule(partial(torch.optim.RMSprop, lr=0.001, alpha=0.9, eps=1e-7), epochs=10, batch=32)

    def inputs(self, examples: Sequence[Example], progress: Progress) -> list[torch.Tensor]:
        return list(map(torch.from_numpy, self.vectors.words([e.tokens for e in examples], progress, middle=False)))

    def network(self, width: int, classes: int, *, per_token: bool) -> Network:
        return Network(width, classes, per_token=per_token)

    def _build(self, width: int) -> None:
        self.tasks = {"sentence": self.network(width, 2, per_token=False)}
        if self.recipe.tokens:
            self.tasks["token"] = self.network(width, len(TOKEN_CLASSES), per_token=True)
        self._all = nn.ModuleDict(self.tasks).to(device_named(self.runtime.device))

    def fit(self, splits: Splits, progress: Progress = silent) -> None:
        inputs, cut = self.inputs([*splits.train, *splits.dev], progress), len(splits.train)
        with recurrent.seeded(self.recipe.seed):
            self._build(inputs[0].shape[1])
            for task, network in self.tasks.items():
                on_dev = partial(_macro_f1, network, inputs[cut:], _targets(splits.dev, network))
                report = within(progress, 0, 100, 100, f"Learning {task}s")
                recurrent.fit(network, inputs[:cut], _targets(splits.train, network), self.schedule, on_dev, report)

    def predict(self, examples: Sequence[Example], progress: Progress = silent) -> list[Prediction]:
        inputs = self.inputs(examples, progress)
        idiomatic = [each[0, 1].item() for each in self.tasks["sentence"].probabilities(inputs)]
        if "token" not in self.tasks:
            return list(map(Prediction, idiomatic))
        return list(map(Prediction, idiomatic, map(np.asarray, self.tasks["token"].probabilities(inputs))))

    def weights(self) -> Weights:
        return recurrent.weights_of(self._all)

    def restore(self, weights: Weights) -> None:
        self._build(weights["sentence.rightwards.weight_ih_l0"].shape[1])
        recurrent.restore(self._all, weights)
