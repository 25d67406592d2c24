"""What the lexicon's formats share."""

import hashlib
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from lexicon.article import STATUSES, Record


@dataclass(frozen=True)
class Edition:
    title: str
    records: Sequence[Record]
    licence: str = ""
    address: str = ""
    """Under which each entry's id is its address."""

    @property
    def languages(self) -> list[str]:
        return sorted({each.article.language for each in self.records})

    @property
    def target_languages(self) -> list[str]:
        equivalents = (code for r in self.records for sense in r.article.senses for code, _text in sense.equivalents)
        return sorted({*equivalents, *(gloss.language for each in self.records for gloss in each.glosses)})


def entry_id(given: str) -> str:
    """A file's own id, if an address can hold it."""
    return given if re.fullmatch(r"[A-Za-z0-9_-]{0,40}", given) else hashlib.sha256(given.encode()).hexdigest()[:12]


def status_of(text: str) -> str:
    if (status := text.strip().casefold() or STATUSES[0]) not in STATUSES:
        raise ValueError(f"the status “{text[:40]}” is none of {', '.join(STATUSES)}")
    return status


def imported_source(name: str) -> dict[str, Any]:
    """An example that names its source is quoted in public only once a lead allows that source."""
    return {"source": name, "source_key": name and f"name:{name}"}
