"""`mice-tuned`: `mice-span` twice, over the frozen encoder and over a fine-tuned copy, weighed on dev."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import torch
from sklearn.linear_model import LogisticRegression
from torch import nn
from torch.nn.utils.rnn import pad_sequence

from detection.mice import arrays, logistic, recurrent
from detection.mice.arrays import Floats, Weights
from detection.mice.encoders import hardware, names
from detection.mice.encoders.transformer import Transformer, Window
from detection.mice.examples import Example, Splits
from detection.mice.models.span import Span, SpanClassifier
from detection.mice.vectors import Excerpt, excerpt, pooling
from projects.errors import UserError
from projects.progress import Progress, silent, within

CPU_LAYERS, CPU_EPOCHS, CPU_INSTANCES = 4, 2, 6_000
"""On a CPU only the top layers learn, and from a sample. The layers below them run in int8."""
GPU_EPOCHS = 3
BATCH = 16
RATE, HEAD_RATE, WARM_UP = 5e-5, 1e-4, 0.1
CHUNK = 1_024


class Tuned(Span):
    def _load(self, layers: int | None = None) -> None:
        """With that many of its top layers open to change; by default, as many as the device can train."""
        if names.elmo_files(self.recipe.encoder):
            raise UserError("ELMo cannot be fine-tuned here. Choose mice-span, or another encoder.")
        device = hardware.device_named(self.runtime.device)
        self.encoder = Transformer(self.recipe.encoder, device, middle=True)
        self.encoder.model.config.use_cache = False
        every = self.encoder.layers()
        count = layers or (CPU_LAYERS if device.type == "cpu" else len(every))
        self.top = nn.ModuleList(every[-count:])
        if every[:-count] and (self.runtime.precision or hardware.best_precision(device)) == "int8":
            self.encoder.lower_precision("int8", every[:-count])
        self._bf16 = self.runtime.precision != "fp32" and hardware.has_bf16(device)

    def _pooled(self, excerpts: Sequence[Excerpt], windows: Sequence[Window]) -> torch.Tensor:
        """As `Vectors.spans` gives them. `windows` are those of the excerpts, in order."""
        weights = [pooling(len(words), span) for words, span in excerpts]
        shares = [torch.from_numpy(weights[w.sentence][:, w.first_word :][:, : len(w.edges) - 1].T) for w in windows]
        with torch.autocast(self.encoder.device.type, torch.bfloat16, enabled=self._bf16):
            words = self.encoder.run(windows).float()
        parts = (pad_sequence(shares, batch_first=True).to(words).transpose(1, 2) @ words).flatten(1)
        owners = torch.tensor([window.sentence for window in windows], device=words.device)
        return parts.new_zeros(len(excerpts), parts.shape[1]).index_add(0, owners, parts)

    def _spans(self, examples: Sequence[Example], progress: Progress) -> Floats:
        excerpts, rows = [excerpt(each) for each in examples], []
        for start in range(0, len(excerpts), CHUNK):
            chunk = excerpts[start : start + CHUNK]
            encoded = self.encoder.encode(
                [words for words, _ in chunk], within(progress, start, len(chunk), len(excerpts))
            )
            rows += [(pooling(len(own), span) @ own).ravel() for own, (_, span) in zip(encoded, chunk, strict=True)]
        return np.array(rows, dtype=np.float16)

    def _head(self, examples: Sequence[Example]) -> tuple[nn.Linear, torch.Tensor, torch.Tensor]:
        """Fitted to the frozen vectors first: a random head would spend the first steps distorting the encoder."""
        frozen = self.vectors.spans(examples).astype(np.float32)
        centre, spread = frozen.mean(0), frozen.std(0) + 1e-3
        probe = LogisticRegression(C=0.002, max_iter=300).fit(
            (frozen - centre) / spread, [e.idiomatic for e in examples]
        )
        head = nn.Linear(len(centre), 1, device=self.encoder.device)
        head.load_state_dict({"weight": torch.tensor(probe.coef_), "bias": torch.tensor(probe.intercept_)})
        return head, torch.tensor(centre).to(head.weight), torch.tensor(spread).to(head.weight)

    def _tune(self, examples: Sequence[Example], progress: Progress) -> None:
        (head, centre, spread), on_cpu = self._head(examples), self.encoder.device.type == "cpu"
        if on_cpu:
            examples = [examples[number] for number in torch.randperm(len(examples))[:CPU_INSTANCES].tolist()]
        excerpts = [excerpt(each) for each in examples]
        truth = torch.tensor([bool(each.idiomatic) for each in examples]).to(centre)
        lengths = [0] * len(excerpts)
        for window in self.encoder.windows([words for words, _ in excerpts]):
            lengths[window.sentence] += len(window)
        batches = [
            batch
            for _ in range(CPU_EPOCHS if on_cpu else GPU_EPOCHS)
            for batch in recurrent.shuffled_batches(lengths, BATCH)
        ]
        groups: list[dict[str, Any]] = [
            {"params": self.top.requires_grad_().parameters()},
            {"params": head.parameters(), "lr": HEAD_RATE},
        ]
        optimiser, rising = torch.optim.AdamW(groups, RATE, fused=True), math.ceil(WARM_UP * len(batches))
        rates = torch.optim.lr_scheduler.LambdaLR(optimiser, lambda n: min((n + 1) / rising, 1 - n / len(batches)))

        def learn(numbers: Sequence[int]) -> None:
            own = [excerpts[number] for number in numbers]
            vectors = (self._pooled(own, list(self.encoder.windows([words for words, _ in own]))) - centre) / spread
            odds = head(nn.functional.dropout(vectors, 0.2))[:, 0]
            (nn.functional.binary_cross_entropy_with_logits(odds, truth[numbers], reduction="sum") / BATCH).backward()

        batcher = hardware.Batcher(8_192)
        for step, batch in enumerate(batches):
            progress("Fine-tuning", step, len(batches))
            batcher.run(batch, lengths.__getitem__, learn)
            nn.utils.clip_grad_norm_(self.top.parameters(), 1)
            optimiser.step()
            optimiser.zero_grad()
            rates.step()
        self.top.requires_grad_(False).half().float()  # as it will be when read back

    def fit(self, splits: Splits, progress: Progress = silent) -> None:
        with recurrent.seeded(self.recipe.seed):
            self._load()
            super().fit(replace(splits, dev=()), progress)
            self._tune(splits.train, progress)
        self.tuned = SpanClassifier.fit(splits.train, self._spans(splits.train, progress))[0]
        truth = [bool(each.idiomatic) for each in splits.dev]
        self.blend = logistic.fit(
            self._opinions(splits.dev, progress) if truth else [], truth, [0.5, 0.3, 0], [30, 30, 10]
        )

    def _opinions(self, examples: Sequence[Example], progress: Progress) -> Floats:
        frozen = super().log_odds(examples, within(progress, 0, 40, 100))
        tuned = self.tuned.log_odds([e.key for e in examples], self._spans(examples, within(progress, 40, 60, 100)))
        return np.column_stack([frozen, tuned, np.ones(len(examples))])

    def log_odds(self, examples: Sequence[Example], progress: Progress) -> Floats:
        return self._opinions(examples, progress) @ self.blend

    def weights(self) -> Weights:
        top = {name: array.astype(np.float16) for name, array in recurrent.weights_of(self.top).items()}
        parts = {"frozen": super().weights(), "tuned": self.tuned.weights(), "top": top}
        return arrays.nested(parts) | {"blend": self.blend}

    def restore(self, weights: Weights) -> None:
        top = arrays.part(weights, "top")
        self._load(len({name.partition(".")[0] for name in top}))
        recurrent.restore(self.top, top)
        super().restore(arrays.part(weights, "frozen"))
        self.tuned, self.blend = SpanClassifier.restore(arrays.part(weights, "tuned")), weights["blend"]
