"""What the corpus says about an entry now.

Each line has facets, such as its reading or its word order. A figure counts lines by a facet, and its link filters by
the same one, so a claim and its lines cannot differ.
"""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from django.db.models import Sum
from django.utils.translation import gettext as _

from annotation import decisions
from annotation.agreement import proportions
from annotation.agreement.bootstrap import Estimate
from annotation.datasets import CLEAR
from annotation.models import Item
from corpus.formats.labels import NOT_THIS, Meaning
from corpus.models import Instance, SourceQuerySet, split_column
from detection.discovery.wording import Wording
from detection.mice.examples import Example
from lexicon.models import Entry

META = "meta:"
MAX_VALUES = 12
MAX_INSERTION = 4
FACETS = ("reading", "model", "sample", "corpus", "sense", "form", "order", "insertion")


@dataclass(frozen=True, slots=True)
class Line:
    instance_id: int
    span: list[int]
    facets: dict[str, str]


def _shape(line: Example, wording: Wording) -> dict[str, str]:
    tokens, span = line.tokens, line.span
    inserted = [tokens[index].lower() for index in range(span[0], span[-1]) if index not in span]
    return {
        "form": " ".join(tokens[index].lower() for index in span),
        "order": wording.lemmas(line).lower(),
        "insertion": " ".join(inserted) if len(inserted) <= MAX_INSERTION else _("more than %d words") % MAX_INSERTION,
    }


def _sources(entry: Entry, keys: Sequence[str] | None) -> SourceQuerySet:
    ready = entry.project.sources.ready()
    return ready if keys is None else ready.filter(uid__in=[each for each in keys if not each.startswith("name:")])


def lines_of(entry: Entry, source_keys: Sequence[str] | None = None) -> list[Line]:
    """`reading` is people's decision. Only a line without one has `model`, the reading that a model gave it."""
    ids, senses = list(entry.links.values_list("expression", flat=True)), entry.article.senses
    current = decisions.current(entry.project, model_labels=True, expression__in=ids)
    settled = {row[0]: row[1:] for row in current.values_list("item__instance", "meaning", "span", "method")}
    fair = set(decisions.representative(current.filter(decisions.BY_PEOPLE)).values_list("item__instance", flat=True))
    suggested = dict(
        Item.objects.filter(expression__in=ids, probability__isnull=False).values_list("instance", "probability")
    )
    sense_of = {old: sense.id for sense in senses for old in sense.ids}
    columns = [
        "pk",
        "span",
        "sentence__word",
        "sentence__lemma",
        "sentence__upos",
        "sentence__document__meta",
        "meta",
        "source__name",
    ]
    columns += ["source__is_corpus", "guess__probability", "sense_line__sense"]
    rows = (
        Instance.objects.filter(source__in=_sources(entry, source_keys), expression__in=ids)
        .order_by("pk")
        .values_list(*columns)
    )
    lines, wording = [], Wording(entry.language)
    for pk, span, word, lemma, upos, document, own, source, is_corpus, guess, sense in rows:
        meaning, corrected, method = settled.get(pk, ("", None, ""))
        meta = {_("Text"): source, **(document or {}), **own}
        facets = {META + key: str(value) for key, value in meta.items()}
        if method not in ("", "model"):
            facets["reading"] = meaning if meaning in CLEAR else "other"
        elif meaning or (guess := suggested.get(pk, guess)) is not None:
            facets["model"] = meaning or (Meaning.IDIOMATIC if guess >= 0.5 else Meaning.LITERAL)
        facets.setdefault("reading", "undecided")
        if pk in fair and meaning in CLEAR:
            facets["sample"] = "yes"
        if is_corpus and meaning != NOT_THIS:
            facets["corpus"] = "yes"
        if facets["reading"] == Meaning.IDIOMATIC:
            tokens, lemmas, tags = (tuple(split_column(each)) for each in (word, lemma, upos))
            facets |= _shape(Example(tokens, tuple(corrected or span), lemmas=lemmas, tags=tags), wording)
            facets["sense"] = sense_of.get(sense, senses[0].id if len(senses) == 1 else "unsorted")
        lines.append(Line(pk, corrected or span, facets))
    return lines


def _facets_in(wanted: Mapping[str, str]) -> dict[str, str]:
    return {name: value for name, value in wanted.items() if name in FACETS or name.startswith(META)}


def having(lines: Sequence[Line], wanted: Mapping[str, str]) -> list[Line]:
    pairs = _facets_in(wanted).items()
    return [each for each in lines if pairs <= each.facets.items()]


def terms(wanted: Mapping[str, str]) -> list[str]:
    """The filters in words."""
    plain = {"sample": _("chosen by no model"), "corpus": _("in running text"), "sense": _("one sense")}
    return [plain.get(name, f"{name.removeprefix(META)}: {value or '–'}") for name, value in _facets_in(wanted).items()]


@dataclass(frozen=True)
class Share:
    value: str
    """The metadata's, if it is for a part of the texts."""
    lines: int
    sample: int
    idiomatic: Estimate


def _share(value: str, lines: Sequence[Line]) -> Share:
    readings = [each.facets["reading"] for each in lines if "sample" in each.facets]
    return Share(value, len(lines), len(readings), proportions.share(readings.count(Meaning.IDIOMATIC), len(readings)))


@dataclass(frozen=True)
class Summary:
    counts: dict[str, dict[str, int]]
    """By facet and value."""
    overall: Share
    per_million: float | None
    by_metadata: dict[str, list[Share]]
    profile: list[tuple[str, str, list[tuple[str, int]]]]
    """Each facet, its title, and its commonest values among the idiomatic lines."""


def summarise(entry: Entry, lines: Sequence[Line], *, complete: bool = True) -> Summary:
    """A selection of the lines gives no frequency."""
    groups: dict[str, dict[str, list[Line]]] = defaultdict(lambda: defaultdict(list))
    for line in lines:
        for name, value in line.facets.items():
            groups[name][value].append(line)
    counts = {name: Counter({value: len(own) for value, own in groups[name].items()}) for name in FACETS}
    size = _sources(entry, None).filter(is_corpus=True).aggregate(size=Sum("token_count"))["size"]
    titles = {"form": _("Inflection"), "order": _("Word order"), "insertion": _("Insertions")}
    return Summary(
        {name: dict(own) for name, own in counts.items()},
        _share("", lines),
        1e6 * counts["corpus"]["yes"] / size if complete and size and counts["corpus"] else None,
        {
            name.removeprefix(META): [_share(*each) for each in sorted(values.items())]
            for name, values in groups.items()
            if name.startswith(META) and 1 < len(values) <= min(MAX_VALUES, len(lines) - 1)
        },
        [(name, title, counts[name].most_common(MAX_VALUES)) for name, title in titles.items() if counts[name]],
    )
