"""From a tagger's finds and a corpus's collocations to ranked candidates that the project lacks."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace

from django.db.models import Q
from django.utils.translation import gettext as _

from annotation.selection import listed
from corpus.formats.records import MAX_EXPRESSION_LENGTH
from corpus.models import Expression, Sentence, Source
from detection import data
from detection.discovery import occurrences, proposals, ranking
from detection.discovery.proposals import Proposal
from detection.discovery.wording import Key, Wording
from detection.mice.detector import Detector
from detection.mice.examples import Example
from detection.models import Candidate
from projects.models import Project
from projects.progress import Progress, within

MAX_CANDIDATES = 2_000
MAX_VARIANTS = 6
SAME, TELLING = 0.5, 0.25
BATCH = 200


def answers(project: Project) -> list[tuple[ranking.Features, bool]]:
    answered = project.candidates.exclude(state=Candidate.State.OPEN).order_by("pk").values_list("features", "state")
    return [(features, state != Candidate.State.REJECTED) for features, state in answered]


def known_forms(project: Project, language: str) -> list[str]:
    """The project's expressions, and the candidates that it has answered."""
    fitting = Q(language__in=[language, ""]) if language else Q()
    expressions = Expression.objects.filter(fitting, project=project)
    answered = project.candidates.filter(fitting).exclude(state=Candidate.State.OPEN)
    return [form for rows in (expressions, answered) for form in rows.order_by("pk").values_list("form", flat=True)]


class _Appraisal:
    """Of one language. Forms go by number: first the proposed, and then the known."""

    def __init__(
        self, project: Project, sources: Sequence[Source], language: str, finds: Iterable[Example], progress: Progress
    ) -> None:
        self.project, self.language, self.wording = project, language, Wording(language)
        by_key = proposals.from_finds(finds, self.wording)
        for form in (form for source in sources for form in proposals.collocations(project, source)):
            if len(key := self.wording.key_of(form)) > 1:
                by_key.setdefault(key, Proposal(form))
        self.known = {self.wording.key_of(form): form for form in known_forms(project, language)}
        self.proposed = [(key, each) for key, each in by_key.items() if key not in self.known]
        forms = [*(each.form for _key, each in self.proposed), *self.known.values()]
        self.lemmas = list(map(self.wording.lemmas_of, forms))
        self.found = occurrences.count(sources, forms, language, progress)
        self.frequencies = proposals.Frequencies(sources)

    def _hosts(self, number: int) -> Iterator[int]:
        """The forms that it is a variant of. Overlap is not enough, or “out of” would swallow “out of the blue”."""
        own, counts = self.lemmas[number], self.found.counts
        for other, shared in self.found.shared[number].most_common():
            theirs = self.lemmas[other]
            is_part, has_insertion = set(own) <= set(theirs), own[:1] + own[-1:] == theirs[:1] + theirs[-1:]
            if shared > SAME * counts[number] and (is_part or has_insertion or shared > TELLING * counts[other]):
                yield other

    def _lines(self, numbers: Sequence[int]) -> Iterator[tuple[int, Sequence[Example]]]:
        """A random sample of each one's occurrences or, if matching misses them, the tagger's finds."""
        wanted = [match.sentence_id for number in numbers for match in self.found.samples[number]]
        sentences = dict(data.of_sentences(Sentence.objects.filter(pk__in=listed(wanted))))
        for number in numbers:
            key, proposal = self.proposed[number]
            own = (replace(sentences[m.sentence_id], span=m.span, id=m.sentence_id) for m in self.found.samples[number])
            lines = self.wording.completed([each for each in own if self.wording.key(each) == key]) or proposal.lines
            if lines and self.wording.key(lines[0]) not in self.known:
                yield number, lines

    def _candidate(self, number: int, scored: Sequence[tuple[float, Example]]) -> Candidate:
        (key, proposal), wording, lines = self.proposed[number], self.wording, [line for _p, line in scored]
        frequency = max(self.found.counts[number], proposal.tagged)
        typical = proposal.lines if proposal.lines and wording.key(lines[0]) == key else lines
        form = wording.dictionary_form(typical)[:MAX_EXPRESSION_LENGTH]
        features = ranking.features(
            [p for p, _line in scored],
            tagged=proposal.tagged,
            frequency=frequency,
            association=self.frequencies.association(key, frequency),
            fixedness=wording.fixedness(lines),
        )
        return Candidate(
            project=self.project,
            language=self.language,
            form=form,
            variants=[each for each in dict.fromkeys(map(wording.surface, lines)) if each != form][: MAX_VARIANTS // 2],
            frequency=frequency,
            features=features,
            lines=[[line.id, line.span, round(p, 3)] for p, line in scored],
        )

    def candidates(self, detector: Detector, progress: Progress) -> list[Candidate]:
        """Among those that are variants of each other, the best stands for all."""
        count, weighed = len(self.proposed), {}
        new = [number for number in range(count) if max(self._hosts(number), default=0) < count]
        for start in range(0, len(new), BATCH):
            lines = dict(self._lines(new[start : start + BATCH]))
            report = within(progress, start, BATCH, len(new), _("Weighing the candidates"))
            predictions = iter(detector.predict([line for own in lines.values() for line in own], report))
            for number, own in lines.items():
                scored = [(next(predictions).probability, line) for line in own]
                weighed[number] = self._candidate(number, sorted(scored, key=lambda pair: -pair[0]))
        scores = ranking.scores([each.features for each in weighed.values()], answers(self.project))
        kept: dict[int, Candidate] = {}
        by_key: dict[Key, Candidate] = {}
        for _score, number in sorted(zip(-scores, weighed, strict=True)):
            each, key = weighed[number], self.wording.key_of(weighed[number].form)
            if host := next((kept[other] for other in self._hosts(number) if other in kept), by_key.get(key)):
                if each.form not in (host.form, *host.variants):
                    host.variants = [*host.variants, each.form][:MAX_VARIANTS]
            else:
                kept[number] = by_key[key] = each
        return list(kept.values())


def ranked(project: Project, candidates: Sequence[Candidate]) -> list[tuple[float, Candidate]]:
    scores = ranking.scores([each.features for each in candidates], answers(project))
    return sorted(zip(scores.tolist(), candidates, strict=True), key=lambda pair: -pair[0])


def discover(
    project: Project,
    sources: Sequence[Source],
    finds_in: Callable[[str], Iterable[Example]],
    detector: Detector,
    progress: Progress,
) -> list[tuple[float, Candidate]]:
    """Unsaved, with their scores, best first. `finds_in` gives what a tagger marked in a language's sentences."""
    candidates: list[Candidate] = []
    for language in sorted({language for source in sources for language in source.languages}):
        own = [source for source in sources if language in source.languages]
        candidates += _Appraisal(project, own, language, finds_in(language), progress).candidates(detector, progress)
    return ranked(project, candidates)[:MAX_CANDIDATES]
