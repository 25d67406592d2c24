"""A trained model with its card, stored as JSON and safetensors: in a folder, or in a zip archive."""

import hashlib
import json
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import IO, Any

import numpy as np
import safetensors.numpy
from safetensors import SafetensorError

from detection.mice import arrays, registry, scores
from detection.mice.examples import Example, Splits
from detection.mice.model import Model, Prediction, Recipe
from detection.mice.vectors import Runtime
from projects.errors import UserError
from projects.progress import Progress, silent, within

FORMAT = 1
CARD, WEIGHTS = "detector.json", "weights.safetensors"
MAX_UNPACKED = {CARD: 2**20, WEIGHTS: 2 * 2**30}
CHUNK = 2_048


@dataclass(frozen=True)
class Detector:
    model: Model
    card: dict[str, Any]
    """Its recipe, its data and its scores."""
    learned_from: frozenset[int]
    """Digests of its sentences and expressions, so that wherever it goes it can be tested on others."""

    @classmethod
    def train(cls, recipe: Recipe, splits: Splits, runtime: Runtime, progress: Progress = silent) -> "Detector":
        """`test` is not looked at."""
        model = registry.build(recipe, runtime)
        model.fit(replace(splits, test=()), progress)
        data = {
            "train": len(splits.train),
            "dev": len(splits.dev),
            "idiomatic": sum(bool(each.idiomatic) for each in splits.train),
            "expressions": len({each.key for each in splits.train if each.span}),
            "languages": sorted({each.language for each in splits.train} - {""}),
            "digest": f"{_digest([(each.tokens, each.span, each.idiomatic) for each in splits.train]):016x}",
        }
        texts = [*(e.tokens for e in (*splits.train, *splits.dev)), *(each.key for each in splits.train)]
        card = {"format": FORMAT, **asdict(recipe), "data": data, "scores": {}}
        detector = cls(model, card, frozenset(map(_digest, texts)))
        if splits.dev:
            predictions, finds = detector.predict(splits.dev, progress), registry.MODELS[recipe.model].finds
            detector.card["scores"]["dev"] = scores.summary(splits.dev, predictions, finds=finds)
        return detector

    def has_read(self, example: Example) -> bool:
        return _digest(example.tokens) in self.learned_from

    def knows(self, example: Example) -> bool:
        return _digest(example.key) in self.learned_from

    def predict(self, examples: Sequence[Example], progress: Progress = silent) -> list[Prediction]:
        predictions: list[Prediction] = []
        for start in range(0, len(examples), CHUNK):
            chunk = examples[start : start + CHUNK]
            predictions += self.model.predict(chunk, within(progress, start, len(chunk), len(examples), "Predicting"))
        return predictions

    def files(self) -> dict[str, bytes]:
        weights = {f"model.{name}": np.ascontiguousarray(array) for name, array in self.model.weights().items()}
        weights["learned_from"] = np.array(sorted(self.learned_from), dtype=np.uint64)
        return {WEIGHTS: safetensors.numpy.save(weights), CARD: f"{json.dumps(self.card, indent=2)}\n".encode()}

    def write_archive(self, stream: IO[bytes]) -> None:
        with zipfile.ZipFile(stream, "w") as archive:
            for name, content in self.files().items():
                archive.writestr(name, content)

    @classmethod
    def load(cls, place: Path | IO[bytes], runtime: Runtime) -> "Detector":
        """From a folder, or from an archive."""
        card = read_card(place)
        with _faults():
            model, weights = registry.build(recipe_in(card), runtime), safetensors.numpy.load(_read(place, WEIGHTS))
            model.restore(arrays.part(weights, "model"))
            return cls(model, card, frozenset(weights["learned_from"].tolist()))


def _digest(text: object) -> int:
    return int.from_bytes(hashlib.blake2b(ascii(text).encode(), digest_size=8).digest())


@contextmanager
def _faults() -> Iterator[None]:
    try:
        yield
    except (OSError, ValueError, LookupError, TypeError, RuntimeError, SafetensorError, zipfile.BadZipFile) as error:
        raise UserError(
            f"This is not a whole detector: expected a folder or a zip with {CARD} and {WEIGHTS}."
        ) from error


def _read(place: Path | IO[bytes], name: str) -> bytes:
    if isinstance(place, Path) and place.is_dir():
        return (place / name).read_bytes()
    with zipfile.ZipFile(place) as archive:
        [member] = [each for each in archive.infolist() if each.filename.rpartition("/")[2] == name]
        if member.file_size > MAX_UNPACKED[name]:
            raise UserError(f"{name} unpacks to more than {MAX_UNPACKED[name] >> 20:,} MB.")
        return archive.read(member)


def recipe_in(card: dict[str, Any]) -> Recipe:
    if card["model"] not in registry.MODELS:
        raise UserError("The detector's model is unknown to this version of Idiomine. Upgrade to use it.")
    members = tuple(map(recipe_in, card["members"]))
    return Recipe(card["model"], str(card["encoder"]), int(card["seed"]), members, bool(card["tokens"]))


def read_card(place: Path | IO[bytes]) -> dict[str, Any]:
    with _faults():
        card: dict[str, Any] = json.loads(_read(place, CARD))
        if card["format"] > FORMAT:
            raise UserError("The detector was made by a later version of Idiomine. Upgrade to use it.")
        recipe_in(card)
    return card
