"""Where proposed and known forms occur, and which of them occur in the same places."""

import random
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby, islice

from corpus import indexes
from corpus.models import Source
from corpus.query import matcher
from projects.progress import Progress

MAX_GAP = 2
SAMPLE = 20


@dataclass
class Occurrences:
    """Forms go by their numbers."""

    counts: Counter[int] = field(default_factory=Counter)
    samples: dict[int, list[matcher.Match]] = field(default_factory=lambda: defaultdict(list))
    shared: dict[int, Counter[int]] = field(default_factory=lambda: defaultdict(Counter))
    """How many of a form's occurrences have two words in common with one of another form."""


def _overlapping(matches: Sequence[matcher.Match]) -> Iterator[tuple[int, int]]:
    """Among one sentence's matches, which come in the order of their spans."""
    for number, one in enumerate(matches, 1):
        for other in islice(matches, number, None):
            if other.span[0] >= one.span[-1]:
                break
            if len(set(one.span).intersection(other.span)) > 1:
                yield one.form, other.form


def count(sources: Sequence[Source], forms: Sequence[str], language: str, progress: Progress) -> Occurrences:
    found, chance = Occurrences(), random.Random(0)
    for source in sources:
        matches = matcher.find(indexes.of(source), forms, language, language, MAX_GAP, progress)
        for _sentence, group in groupby(matches, lambda match: match.sentence_id):
            own = list(group)
            for match in own:
                found.counts[match.form] += 1
                sample = found.samples[match.form]
                if len(sample) < SAMPLE:
                    sample.append(match)
                elif (place := chance.randrange(found.counts[match.form])) < SAMPLE:
                    sample[place] = match
            for one, other in _overlapping(own):
                found.shared[one][other] += 1
                found.shared[other][one] += 1
    return found
