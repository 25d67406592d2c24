"""The MICE paper's network and its training: a bidirectional GRU over frozen word vectors."""

import copy
from collections.abc import Sequence

import torch
from torch import nn
from torch.nn.utils.rnn import pad_sequence

from detection.mice.scores import macro_f1
from projects.progress import Progress

UNITS = 100
DROPOUT = 0.5
EPOCHS = 10
BATCH = 32


class Network(nn.Module):
    """Classifies each token, or the whole sentence from the two final states."""

    def __init__(self, width: int, classes: int, *, per_token: bool) -> None:
        super().__init__()
        self.per_token = per_token
        # Two GRUs over padded batches equal a bidirectional one over packed sequences, whose backward pass is
        # quadratic in sentence length on a CPU.
        self.rightwards = nn.GRU(width, UNITS, batch_first=True)
        self.leftwards = nn.GRU(width, UNITS, batch_first=True)
        self.dropout = nn.Dropout(DROPOUT)
        self.output = nn.Linear(2 * UNITS, classes)

    def forward(self, sentences: Sequence[torch.Tensor]) -> torch.Tensor:
        """Logits: a row for each sentence, or for each token of each sentence in turn."""
        device = self.output.weight.device
        lengths = torch.tensor([len(sentence) for sentence in sentences], device=device)
        right, _ = self.rightwards(pad_sequence(list(sentences), batch_first=True).to(device).float())
        left, _ = self.leftwards(pad_sequence([s.flip(0) for s in sentences], batch_first=True).to(device).float())
        if self.per_token:
            rows, columns = (torch.arange(right.shape[1], device=device) < lengths[:, None]).nonzero(as_tuple=True)
            states = [right[rows, columns], left[rows, lengths[rows] - 1 - columns]]
        else:
            rows = torch.arange(len(sentences), device=device)
            states = [right[rows, lengths - 1], left[rows, lengths - 1]]
        logits: torch.Tensor = self.output(self.dropout(torch.cat(states, dim=1)))
        return logits

    def probabilities(self, sentences: Sequence[torch.Tensor]) -> torch.Tensor:
        self.eval()
        with torch.no_grad():
            batches = [self(sentences[start : start + BATCH]) for start in range(0, len(sentences), BATCH)]
        return torch.cat(batches).softmax(dim=1).cpu()


Data = tuple[Sequence[torch.Tensor], Sequence[torch.Tensor]]
"""Each sentence's vectors, and its target classes: one in all, or one a token."""


def fit(network: Network, train: Data, dev: Data, stage: str, progress: Progress) -> None:
    """Train with the paper's RMSProp, and keep the epoch that does best on dev."""
    optimiser = torch.optim.RMSprop(network.parameters(), lr=0.001, alpha=0.9, eps=1e-7)
    vectors, targets = train
    best, best_weights = -1.0, network.state_dict()
    for epoch in range(EPOCHS):
        network.train()
        for number, batch in enumerate(torch.randperm(len(vectors)).split(BATCH)):
            progress(stage, epoch * len(vectors) + number * BATCH, EPOCHS * len(vectors))
            logits = network([vectors[index] for index in batch])
            loss = nn.functional.cross_entropy(logits, torch.cat([targets[index] for index in batch]).to(logits.device))
            optimiser.zero_grad()
            loss.backward()
            optimiser.step()
        result = macro_f1(torch.cat(list(dev[1])), network.probabilities(dev[0]).argmax(dim=1)) if dev[0] else 0.0
        if result >= best:
            best, best_weights = result, copy.deepcopy(network.state_dict())
    network.load_state_dict(best_weights)
