"""What might be an idiom: words that a tagger marked, and words that keep each other's company."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from django.utils.translation import gettext as _

from corpus import indexes, search
from corpus.models import Source
from corpus.query.forms import bare
from detection.discovery.wording import Key, Wording
from detection.mice.examples import Example
from projects.models import Project

MAX_WORDS = 8
MAX_TAGGED = 4_000
MAX_COLLOCATIONS = 200
"""Of each pattern, in each text."""
MIN_FREQUENCY = 3
KEPT_LINES = 20
SECONDS = 600


@dataclass
class Proposal:
    form: str
    """For matching."""
    tagged: int = 0
    lines: list[Example] = field(default_factory=list)
    """Some of those that the tagger marked."""


def from_finds(finds: Iterable[Example], wording: Wording) -> dict[Key, Proposal]:
    """The most often marked."""
    proposals: dict[Key, Proposal] = {}
    for find in finds:
        if 2 <= len(key := wording.key(find)) <= MAX_WORDS:
            proposal = proposals.setdefault(key, Proposal(wording.lemmas(find)))
            proposal.tagged += 1
            proposal.lines += [find] * (len(proposal.lines) < KEPT_LINES)
        if len(proposals) > 50 * MAX_TAGGED:
            proposals = _commonest(proposals, 25 * MAX_TAGGED)
    whole: dict[Key, Proposal] = {}
    for proposal in _commonest(proposals, MAX_TAGGED).values():
        lines = wording.completed(proposal.lines)
        merged = whole.setdefault(wording.key(lines[0]), Proposal(wording.lemmas(lines[0])))
        merged.tagged += proposal.tagged
        merged.lines = [*merged.lines, *lines][:KEPT_LINES]
    return whole


def _commonest(proposals: dict[Key, Proposal], count: int) -> dict[Key, Proposal]:
    return dict(sorted(proposals.items(), key=lambda pair: -pair[1].tagged)[:count])


def collocations(project: Project, source: Source) -> Iterator[str]:
    """The strongest of each pattern that the text's tags allow."""
    patterns = search.presets([source])
    for title, query in patterns.items():
        if title != _("Adjective + noun"):
            grouped = search.run(project, search.Search(query, source.pk), SECONDS).candidates()
            measure = "log_dice" if "log_dice" in grouped.available() else "frequency"
            yield from grouped.forms(grouped.ranked(measure, MIN_FREQUENCY)[:MAX_COLLOCATIONS])


class Frequencies:
    def __init__(self, sources: Sequence[Source]) -> None:
        self._counts: Counter[str] = Counter()
        for column in (indexes.of(source).columns["lemma"] for source in sources):
            for lemma, count in zip(column.values, column.frequencies.tolist(), strict=True):
                self._counts[bare(lemma).lower()] += count
        self._size = self._counts.total()

    def association(self, key: Key, together: int) -> float:
        """Mutual information, for each word after the first."""
        chance = sum(math.log2(max(self._counts[word], together) / self._size) for word in key)
        return (math.log2(together / self._size) - chance) / (len(key) - 1)
