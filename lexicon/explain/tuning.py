"""Fine-tunes T5 or mT5 to explain idioms."""

import copy
import math
import random
from collections.abc import Sequence
from pathlib import Path

import torch

from detection.mice.recurrent import seeded
from lexicon.explain.backend import Prompt
from lexicon.explain.local import Local
from projects.errors import UserError
from projects.progress import Progress, silent

Pair = tuple[Prompt, str]
MIN_PAIRS, MAX_PAIRS = 10, 20_000
BATCH, EPOCHS, PATIENCE, RATE = 16, 20, 2, 3e-4
MAX_TARGET = 96


def _loss(local: Local, pairs: Sequence[Pair]) -> torch.Tensor:
    given = local.tokenizer.pad({"input_ids": [local.pieces(prompt) for prompt, _ in pairs]}, return_tensors="pt")
    texts = [answer for _, answer in pairs]
    wanted = local.tokenizer(
        text_target=texts, padding=True, truncation=True, max_length=MAX_TARGET, return_tensors="pt"
    )
    labels = wanted["input_ids"].masked_fill(wanted["attention_mask"] == 0, -100)
    loss: torch.Tensor = local.model(**given.to(local.device), labels=labels.to(local.device)).loss
    return loss


def _batches(pairs: Sequence[Pair]) -> list[Sequence[Pair]]:
    return [pairs[start : start + BATCH] for start in range(0, len(pairs), BATCH)]


def tune(
    base: str, train: Sequence[Pair], dev: Sequence[Pair], folder: Path, progress: Progress = silent, seed: int = 0
) -> list[float]:
    """Save the epoch with the lowest loss on `dev`, or on a tenth of `train`. Returns that loss at each epoch."""
    if len(train) < MIN_PAIRS:
        raise UserError(f"Fine-tuning needs {MIN_PAIRS} explanations to learn from, and has {len(train)}.")
    local, chance = Local(base, exact=True), random.Random(seed)
    if local.chats:
        raise UserError(f"“{base}” is not a sequence-to-sequence model such as T5 or mT5.")
    train = chance.sample(train, min(len(train), MAX_PAIRS))
    if not dev:
        dev, train = train[: math.ceil(len(train) / 10)], train[math.ceil(len(train) / 10) :]

    def on_dev() -> float:
        local.model.eval()
        with torch.no_grad():
            return sum(_loss(local, each).item() * len(each) for each in _batches(dev)) / len(dev)

    optimiser, losses = torch.optim.AdamW(local.model.parameters(), RATE, fused=True), [on_dev()]
    best = copy.deepcopy(local.model.state_dict())
    with seeded(seed):
        while len(losses) <= EPOCHS and min(losses[-PATIENCE:]) == min(losses):
            local.model.train()
            for number, batch in enumerate(_batches(chance.sample(train, len(train)))):
                progress(f"Epoch {len(losses)}", number * BATCH, len(train))
                _loss(local, batch).backward()
                torch.nn.utils.clip_grad_norm_(local.model.parameters(), 1)
                optimiser.step()
                optimiser.zero_grad()
            losses.append(on_dev())
            if losses[-1] == min(losses):
                best = copy.deepcopy(local.model.state_dict())
    local.model.load_state_dict(best)
    local.model.save_pretrained(folder)
    local.tokenizer.save_pretrained(folder)
    return losses
