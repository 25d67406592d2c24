"""MICE as a whole: an encoder, a sentence network and a token network, stored as safetensors and JSON."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import torch
from safetensors import SafetensorError
from safetensors.torch import load_file, save_file
from torch import nn

from detection.mice import recurrent
from detection.mice.encoder import Encoder
from detection.mice.examples import Example, Splits
from detection.mice.scores import score
from projects.errors import UserError
from projects.progress import Progress, silent

FORMAT = 1
CARD, WEIGHTS = "detector.json", "weights.safetensors"
TOKEN_CLASSES = ("outside", "literal", "idiomatic")
CHUNK = 1024


@dataclass(frozen=True)
class Prediction:
    probability: float
    """That the sentence's expression is idiomatic."""
    tokens: list[str]

    @property
    def label(self) -> str:
        return "idiomatic" if self.probability >= 0.5 else "literal"


def _token_targets(example: Example) -> torch.Tensor:
    targets = torch.zeros(len(example.tokens), dtype=torch.long)
    targets[list(example.span)] = TOKEN_CLASSES.index("idiomatic" if example.idiomatic else "literal")
    return targets


class Detector:
    def __init__(self, encoder: Encoder, card: dict[str, Any]) -> None:
        self.encoder = encoder
        self.card = card
        self.sentence = recurrent.Network(encoder.width, 2, per_token=False)
        self.token = recurrent.Network(encoder.width, len(TOKEN_CLASSES), per_token=True)
        self._networks = nn.ModuleDict({"sentence": self.sentence, "token": self.token}).to(encoder.device)

    @classmethod
    def train(cls, splits: Splits, encoder: Encoder, seed: int = 0, progress: Progress = silent) -> "Detector":
        """Learn from `train` and choose the epoch on `dev`. `test` is not looked at."""
        examples, cut = [*splits.train, *splits.dev], len(splits.train)
        vectors = encoder.encode([example.tokens for example in examples], progress)
        card = {"format": FORMAT, "model": "mice", "encoder": encoder.name, "seed": seed}
        with torch.random.fork_rng():
            torch.manual_seed(seed)
            detector = cls(encoder, card | {"data": {"train": cut, "dev": len(splits.dev)}, "scores": {}})
            for network, stage, targets in [
                (detector.sentence, "Learning sentences", [torch.tensor([int(bool(e.idiomatic))]) for e in examples]),
                (detector.token, "Learning tokens", [_token_targets(example) for example in examples]),
            ]:
                recurrent.fit(network, (vectors[:cut], targets[:cut]), (vectors[cut:], targets[cut:]), stage, progress)
        if splits.dev:
            detector.record_scores("dev", splits.dev, detector._classify(vectors[cut:]))
        return detector

    def _classify(self, vectors: Sequence[torch.Tensor]) -> list[Prediction]:
        idiomatic = self.sentence.probabilities(vectors)[:, 1].tolist()
        classes = self.token.probabilities(vectors).argmax(dim=1).split([len(sentence) for sentence in vectors])
        return [
            Prediction(probability, [TOKEN_CLASSES[number] for number in numbers.tolist()])
            for probability, numbers in zip(idiomatic, classes, strict=True)
        ]

    def predict(self, examples: Sequence[Example], progress: Progress = silent) -> list[Prediction]:
        predictions: list[Prediction] = []

        def report(stage: str, done: int, total: int) -> None:
            size = min(CHUNK, len(examples) - len(predictions))
            progress("Predicting", len(predictions) + size * done // total, len(examples))

        for start in range(0, len(examples), CHUNK):
            sentences = [example.tokens for example in examples[start : start + CHUNK]]
            predictions += self._classify(self.encoder.encode(sentences, report))
        return predictions

    def record_scores(self, split: str, examples: Sequence[Example], predictions: Sequence[Prediction]) -> None:
        sentences = score([bool(e.idiomatic) for e in examples], [p.label == "idiomatic" for p in predictions])
        tokens = score(
            [bool(e.idiomatic) and index in e.span for e in examples for index in range(len(e.tokens))],
            [name == "idiomatic" for prediction in predictions for name in prediction.tokens],
        )
        self.card["scores"][split] = {"sentence": asdict(sentences), "token": asdict(tokens)}

    def save(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        # On CUDA a GRU's weights share one buffer, which safetensors refuses.
        save_file({name: value.cpu().clone() for name, value in self._networks.state_dict().items()}, folder / WEIGHTS)
        (folder / CARD).write_text(json.dumps(self.card, indent=2) + "\n", encoding="utf-8")

    @classmethod
    def load(cls, folder: Path, device: torch.device | None = None) -> "Detector":
        try:
            card = json.loads((folder / CARD).read_bytes())
            if card["format"] > FORMAT:
                raise UserError(f"The detector in {folder} was made by a later version of Idiomine. Upgrade to use it.")
            detector = cls(Encoder(card["encoder"], device), card)
            detector._networks.load_state_dict(load_file(folder / WEIGHTS))
        except (OSError, ValueError, KeyError, TypeError, RuntimeError, SafetensorError) as error:
            raise UserError(f"{folder} does not hold a whole detector: {CARD} and {WEIGHTS}.") from error
        return detector
