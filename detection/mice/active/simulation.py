"""Active learning replayed against known labels, with the planning that a campaign uses."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from detection.mice import scores
from detection.mice.active import planning
from detection.mice.active.pool import Labels, is_learnable
from detection.mice.arrays import Floats
from detection.mice.examples import Example


@dataclass(frozen=True)
class Simulation:
    pool: Sequence[Example]
    pool_vectors: Floats
    test: Sequence[Example]
    test_vectors: Floats
    every: int = planning.EVERY
    random_share: int = planning.RANDOM_SHARE

    def _score(self, labels: Labels, keys: Sequence[str]) -> float:
        """Without a model, the commoner label so far is the answer."""
        if is_learnable(labels.examples):
            said = labels.fitted[0].log_odds(keys, self.test_vectors) >= 0
        else:
            said = np.full(len(keys), labels.truth.mean() >= 0.5)
        return scores.macro_f1([bool(each.idiomatic) for each in self.test], said)

    def run(self, strategy: str, budget: int, seed: int) -> Iterator[tuple[int, float]]:
        """The number of labels and the macro F1 after each round."""
        keys, test_keys = ([each.key for each in part] for part in (self.pool, self.test))
        whole = Labels(self.pool, self.pool_vectors, np.zeros(len(keys), dtype=bool))
        lots, free = iter(np.random.default_rng(seed).permutation(len(keys))), np.ones(len(keys), dtype=bool)
        taken: list[int] = []
        labels = whole[np.arange(0)]
        while (goal := min(len(taken) + self.every, budget, len(keys))) > len(taken):
            plan = planning.plan(labels, keys, self.pool_vectors, free, strategy, goal - len(taken), [seed, len(taken)])
            due = goal * self.random_share // 100 - len(taken) * self.random_share // 100
            drawn = [next(row for row in lots if free[row]) for _ in range(due)]
            taken += list(dict.fromkeys([*drawn, *plan.order]))[: goal - len(taken)]
            free[taken] = False
            labels = whole[np.array(taken)]
            yield len(taken), self._score(labels, test_keys)
