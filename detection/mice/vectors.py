"""A frozen encoder's vectors. It is loaded, and torch with it, only for what the cache lacks."""

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from detection.mice.arrays import Floats, Mask
from detection.mice.cache import VectorCache
from detection.mice.encoders import names
from detection.mice.examples import Example
from projects.progress import Progress, silent, within

VERSION = 1
"""Part of every key in the cache. Raise it when the same input would give other vectors."""
REACH = 40
"""How many words on each side of a span's words are encoded with it."""
CHUNK = 1_024

Excerpt = tuple[tuple[str, ...], tuple[int, ...]]
"""Words, and a span in them."""


@dataclass(frozen=True)
class Runtime:
    """How to compute, as opposed to what."""

    cache: VectorCache | None = None
    device: str = ""
    precision: str = ""
    """`fp32`, `bf16` or `int8`. With this or the device left empty, the quickest is chosen."""


def excerpt(example: Example) -> Excerpt:
    """The window around the span, which is whole however long the sentence. No span means the whole sentence."""
    span, size = example.span or range(len(example.tokens)), len(example.tokens)
    if span[0] <= REACH and size - span[0] <= REACH + 1:
        return example.tokens, tuple(span)
    kept = sorted({near for index in span for near in range(max(0, index - REACH), min(size, index + REACH + 1))})
    place = {index: number for number, index in enumerate(kept)}
    return tuple(example.tokens[index] for index in kept), tuple(place[index] for index in span)


def pooling(size: int, span: Sequence[int]) -> Floats:
    """2 x words: the weights that give the span's mean, and its context's."""
    weights = np.zeros((2, size), dtype=np.float32)
    weights[0, list(span)] = 1
    weights[1] = 1 if weights[0].all() else 1 - weights[0]
    return np.asarray(weights / weights.sum(1, keepdims=True))


@dataclass(frozen=True)
class Vectors:
    encoder: str
    runtime: Runtime

    def words(self, sentences: Sequence[tuple[str, ...]], progress: Progress = silent, *, middle: bool) -> list[Floats]:
        """A words x width matrix for each sentence."""
        excerpts: list[Excerpt] = [(each, ()) for each in sentences]
        found = self._get(f"words {middle}", excerpts, middle, lambda vectors, _: vectors, progress)
        return [
            np.frombuffer(bytearray(value), np.float16).reshape(len(words), -1)
            for value, words in zip(found, sentences, strict=True)
        ]

    def spans(self, examples: Sequence[Example], progress: Progress = silent) -> Floats:
        """A row for each: the mean vector of the span's words, and then that of the words around them."""
        excerpts = [excerpt(each) for each in examples]
        found = self._get("spans", excerpts, True, lambda words, span: pooling(len(words), span) @ words, progress)
        return np.frombuffer(b"".join(found), np.float16).reshape(len(found), -1 if found else 0)

    def stored_spans(self, examples: Sequence[Example]) -> tuple[Floats, Mask]:
        """As `spans`, with zeros for what the cache lacks; and which it has."""
        keys = self._keys("spans", [excerpt(each) for each in examples])
        stored = self.runtime.cache.read(keys) if self.runtime.cache else {}
        blank = bytes(len(next(iter(stored.values()), b"")))
        rows = np.frombuffer(bytearray().join(stored.get(key, blank) for key in keys), np.float16)
        return rows.reshape(len(keys), len(blank) // 2), np.array([key in stored for key in keys], dtype=bool)

    def _keys(self, kind: str, excerpts: Sequence[Excerpt]) -> list[bytes]:
        runtime = self.runtime
        common = ascii((VERSION, kind, self.encoder, names.version(self.encoder), runtime.device, runtime.precision))
        return [hashlib.blake2b(f"{common}{each!a}".encode(), digest_size=16).digest() for each in excerpts]

    def _get(
        self,
        kind: str,
        excerpts: Sequence[Excerpt],
        middle: bool,
        reduce: Callable[[Floats, tuple[int, ...]], Floats],
        progress: Progress,
    ) -> list[bytes]:
        keys, cache = self._keys(kind, excerpts), self.runtime.cache
        found = cache.read(keys) if cache else {}
        missing = list({key: each for key, each in zip(keys, excerpts, strict=True) if key not in found}.items())
        for start in range(0, len(missing), CHUNK):
            from detection.mice.encoders.loading import frozen  # takes seconds

            chunk = missing[start : start + CHUNK]
            progress("Encoding" if start else "Loading the encoder", start, len(missing))
            encoder = frozen(self.encoder, middle=middle, device=self.runtime.device, precision=self.runtime.precision)
            encoded = encoder.encode(
                [words for _, (words, _) in chunk], within(progress, start, len(chunk), len(missing))
            )
            fresh = {
                key: reduce(vectors, span).astype(np.float16).tobytes()
                for (key, (_, span)), vectors in zip(chunk, encoded, strict=True)
            }
            if cache:
                cache.write(fresh)
            found |= fresh
        return [found[key] for key in keys]
