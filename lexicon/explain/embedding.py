"""Sentence vectors in one space for many languages, for Sim and for the likeness of themes."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import numpy as np

from detection.mice.arrays import Floats
from detection.mice.encoders import names

MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
MAX_PIECES = 128
BATCH = 32


@lru_cache(maxsize=1)
def _loaded() -> tuple[Any, Any]:
    from transformers import AutoModel, AutoTokenizer  # takes seconds

    try:
        return AutoTokenizer.from_pretrained(MODEL), AutoModel.from_pretrained(MODEL).requires_grad_(False)
    except Exception as error:  # the hub and its HTTP client each raise their own
        raise names.unavailable(MODEL, error) from error


def embed(texts: Sequence[str]) -> Floats:
    """Unit vectors: the mean of the last layer, as the model's own configuration pools it."""
    (tokenizer, model), rows = _loaded(), []
    for start in range(0, len(texts), BATCH):
        given = tokenizer(
            list(texts[start : start + BATCH]),
            padding=True,
            truncation=True,
            max_length=MAX_PIECES,
            return_tensors="pt",
        )
        rows.append((model(**given).last_hidden_state * given["attention_mask"][..., None]).sum(1).numpy())
    vectors = np.concatenate(rows)
    return np.asarray(vectors / np.linalg.norm(vectors, axis=1, keepdims=True))


def sim(texts: Sequence[str], references: Sequence[str]) -> list[float]:
    """The CLIX paper's Sim: the cosine of each pair, times 100."""
    return list(map(float, 100 * (embed(texts) * embed(references)).sum(1))) if texts else []
