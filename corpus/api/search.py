from typing import Any

from django.http import HttpResponseBase

from corpus import downloads, search
from corpus.api.shapes import Search, search_of
from corpus.formats.tables import csv_lines
from corpus.query.measures import TITLES
from projects.api.base import InProject, operation
from projects.api.fields import Choice, Many, Mapped, Number, Text, Texts, Whole, shape
from projects.api.paging import Computed
from projects.downloads import attachment

Hit = shape(
    "Hit",
    source=Whole(source="source.pk"),
    sentence=Whole(source="sentence.pk"),
    tokens=Texts(source="sentence.tokens"),
    span=Many(Whole()),
)
Ranking = shape("Ranking", Search, floor=Whole(1, 10**9, default=1), measure=Choice(list(TITLES), default="frequency"))
CandidateShape = shape("Candidate", expression=Text(), scores=Mapped(Number()))


class Searching(InProject):
    def _run(self, asked: dict[str, Any]) -> search.Result:
        return search.run(self.project, search_of(**asked))

    @operation(detail=False, query=Search, gives=Hit, paged=True, url_path="search")
    def concordance(self, **asked: Any) -> Computed:
        """Concordance lines."""
        result = self._run(asked)
        return Computed(result.hits, lambda page: search.found(result, page))

    @operation(detail=False, query=Search, url_path="search/download")
    def concordance_download(self, **asked: Any) -> HttpResponseBase:
        """All the lines, as CSV."""
        return attachment(f"{self.project.slug}-concordance.csv", csv_lines(downloads.hit_rows(self._run(asked))))

    @operation(detail=False, query=Ranking, gives=CandidateShape, paged=True)
    def candidates(self, measure: str, floor: int, **asked: Any) -> Computed:
        """The hits grouped by their lemmas, best first."""
        grouped = self._run(asked).candidates()
        return Computed(grouped.ranked(measure, floor), grouped.rows)

    @operation(detail=False, query=Ranking, url_path="candidates/download")
    def candidates_download(self, measure: str, floor: int, **asked: Any) -> HttpResponseBase:
        """All the candidates, as CSV."""
        grouped = self._run(asked).candidates()
        rows = grouped.rows(grouped.ranked(measure, floor))
        return attachment(f"{self.project.slug}-candidates.csv", csv_lines(downloads.candidate_rows(rows)))
