"""Decided instances and raw judgments, as they leave the project."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import IO, Any

from django.db.models import Count, QuerySet
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from annotation import decisions
from annotation.models import Annotator, Campaign, Decision, Item, Judgment
from annotation.questions import OTHER
from corpus.formats import concordance, conllu, jsonl, sloie, tables
from corpus.formats.labels import NOT_THIS, Meaning
from corpus.formats.records import Mark, Record
from corpus.models import Instance, Sentence, split_column
from projects import audit
from projects.models import Project, User

CLEAR = (Meaning.IDIOMATIC, Meaning.LITERAL)
BATCH = 2_000


@dataclass(frozen=True)
class Scope:
    """What to export. By default, as in SloIE, only what was settled as idiomatic or literal."""

    project: Project
    campaign: Campaign | None = None
    unclear: bool = False
    """Whether to keep what was settled as vague or as don't know."""
    model_labels: bool = False
    """Whether to keep what was accepted from a model."""

    def decisions(self) -> QuerySet[Decision]:
        within = {"campaign": self.campaign} if self.campaign else {}
        return decisions.current(self.project, model_labels=self.model_labels, **within)

    def fitted_to(self, form: "DatasetFormat") -> "Scope":
        """A model's label goes only where it can be marked as one."""
        return replace(self, model_labels=self.model_labels and form.has_columns)

    def campaigns(self) -> list[Campaign]:
        return [self.campaign] if self.campaign else list(Campaign.objects.of(self.project))

    def meanings(self, form: "DatasetFormat") -> list[str]:
        return [meaning for meaning in form.holds if self.unclear or meaning in CLEAR]


@dataclass(frozen=True)
class DatasetFormat:
    title: Any
    suffix: str
    write: Callable[[Iterable[Record], IO[bytes]], None]
    holds: Sequence[str] = (*CLEAR, Meaning.VAGUE, Meaning.UNSURE)
    by_sentence: bool = False
    """Whether a sentence is written once with all its instances, rather than once for each."""
    has_columns: bool = False
    """Whether it can say an instance's split, and how its label was settled."""


FORMATS = {
    "sloie": DatasetFormat(gettext_lazy("SloIE, a token a line"), ".txt", sloie.write, list(sloie.CLASSES)),
    "sloie-jsonl": DatasetFormat(
        gettext_lazy("SloIE, JSON Lines"), ".sloie.jsonl", sloie.write_jsonl, list(sloie.CLASSES)
    ),
    "jsonl": DatasetFormat(
        gettext_lazy("Instances with their judgments, JSON Lines"), ".jsonl", jsonl.write, has_columns=True
    ),
    "cupt": DatasetFormat(gettext_lazy("PARSEME cupt"), ".cupt", conllu.write_cupt, CLEAR, by_sentence=True),
    "csv": DatasetFormat(gettext_lazy("Concordance, CSV"), ".csv", concordance.write_csv, has_columns=True),
    "xlsx": DatasetFormat(gettext_lazy("Concordance, Excel"), ".xlsx", concordance.write_xlsx, has_columns=True),
}
JUDGMENT_FORMATS = {
    "judgments": gettext_lazy("Judgments that count, CSV"),
    "history": gettext_lazy("Every revision, with surplus and gold, CSV"),
}


@dataclass(frozen=True)
class Tally:
    kept: int
    left_out: dict[str, int]
    """By reason."""
    by_model: int = 0
    """Among those kept."""


def tally(scope: Scope, meanings: Collection[str]) -> Tally:
    accepted = replace(scope, model_labels=True).decisions().exclude(decisions.BY_PEOPLE).count()
    settled = dict(scope.decisions().values_list("meaning").annotate(Count("pk")))
    instances = Instance.objects.of(scope.project)
    if scope.campaign:
        instances = instances.filter(items__campaign=scope.campaign)
    undecided = instances.exclude(pk__in=scope.decisions().values("item__instance"))
    disputed: set[int] = set()
    for campaign in scope.campaigns():
        disputed.update(decisions.disputes(campaign).filter(instance__in=undecided).values_list("instance", flat=True))
    reasons = {
        Meaning.VAGUE: _("settled as vague"),
        Meaning.UNSURE: _("settled as don't know"),
        Meaning.MIXED: _("settled as mixed"),
        NOT_THIS: _("settled as not this expression"),
        OTHER: _("settled with a label that is neither idiomatic nor literal"),
    }
    left_out = {reasons[meaning]: count for meaning, count in sorted(settled.items()) if meaning not in meanings}
    left_out[_("disputed")] = len(disputed)
    left_out[_("accepted from a model")] = unkept = 0 if scope.model_labels else accepted
    left_out[_("not fully judged")] = instances.count() - sum(settled.values()) - len(disputed) - unkept
    kept = sum(count for meaning, count in settled.items() if meaning in meanings)
    return Tally(kept, {reason: count for reason, count in left_out.items() if count > 0}, accepted - unkept)


def annotator_names(campaigns: Iterable[Campaign]) -> dict[int, str]:
    """By annotator id. A placeholder who has a member's name is told apart."""
    names: dict[int, str] = {}
    owners: dict[str, int] = {}
    for each in Annotator.objects.filter(campaign__in=campaigns).select_related("user").order_by("user"):
        same = owners.setdefault(str(each).casefold(), each.user_id) == each.user_id
        names[each.pk] = str(each) if same else f"{each} ({each.user_id})"
    return names


_COLUMNS = [f"item__instance__{name}" for name in ("pk", "key", "span", "split", "meta", "expression__form")]
_COLUMNS += [f"item__instance__sentence__{name}" for name in ("pk", "word", "glued", "language")]


@dataclass(frozen=True, slots=True)
class Decided:
    instance_id: int
    sentence_id: int
    record: Record
    """With this instance as its only mark."""


def decided(scope: Scope, meanings: Collection[str], names: Mapping[int, str] | None = None) -> Iterator[Decided]:
    """In the order of import. `names` replaces the annotators' own, by annotator id."""
    campaigns = {campaign.pk: campaign.scheme.main for campaign in scope.campaigns()}
    names = annotator_names(scope.campaigns()) if names is None else names
    kept = scope.decisions().filter(meaning__in=meanings).order_by("item__instance")
    rows = kept.values_list("item", "meaning", "span", "method", *_COLUMNS).iterator(BATCH)
    while batch := list(islice(rows, BATCH)):
        judgments: dict[int, dict[str, str]] = defaultdict(dict)
        counted = Judgment.objects.filter(item__in=[row[0] for row in batch], counted=True).order_by("annotator")
        for item, campaign, annotator, answers in counted.values_list("item", "item__campaign", "annotator", "answers"):
            label = answers[campaigns[campaign].name]
            meaning = campaigns[campaign].meaning_of(label)
            judgments[item][names[annotator]] = label if meaning == OTHER else meaning
        for (
            item,
            meaning,
            corrected,
            method,
            pk,
            key,
            span,
            split,
            meta,
            form,
            sentence,
            word,
            glued,
            language,
        ) in batch:
            meta = {**meta, "decision": method}
            mark = Mark(tuple(corrected or span), form, meaning, judgments[item], key or f"i{pk}", split, meta)
            yield Decided(pk, sentence, Record(0, split_column(word), [mark], language, glued=glued))


def records(form: DatasetFormat, instances: Iterable[Decided], also: Iterable[int] = ()) -> Iterator[Record]:
    """As the format's writer takes them. `also` are sentences to write even if they have no instance."""
    if not form.by_sentence:
        yield from (each.record for each in instances)
        return
    marks: dict[int, list[Mark]] = {pk: [] for pk in also}
    for each in instances:
        marks.setdefault(each.sentence_id, []).extend(each.record.marks)
    ids = sorted(marks)
    for start in range(0, len(ids), BATCH):
        for row in Sentence.objects.filter(pk__in=ids[start : start + BATCH]).order_by("pk"):
            tags, upos = split_column(row.tag), split_column(row.upos)
            yield Record(
                0, row.tokens, marks[row.pk], row.language, row.lemmas, tags, upos, row.glued, original=row.original
            )


def item_names(items: QuerySet[Item]) -> dict[int, str]:
    """The id from the instance's file, or the expression when out of context, made unique where it is not."""
    groups: dict[str, list[int]] = defaultdict(list)
    for pk, instance, key, form in items.values_list("pk", "instance", "instance__key", "expression__form"):
        groups[key or (f"i{instance}" if instance else form)].append(pk)
    return {pk: name if len(pks) == 1 else f"{name}#{pk}" for name, pks in groups.items() for pk in pks}


def judgment_rows(
    scope: Scope, *, history: bool = False, pseudonyms: Mapping[int, str] | None = None
) -> Iterator[list[object]]:
    """With a header. `label` answers the first question, and each further question has a column of its own.

    Under pseudonyms, comments and times are left out as well, because they can give a person away.
    """
    campaigns = {campaign.pk: campaign for campaign in scope.campaigns()}
    items = Item.objects.filter(campaign__in=campaigns)
    further = list(dict.fromkeys(q.name for campaign in campaigns.values() for q in campaign.scheme.questions[1:]))
    judgments = Judgment.objects.filter(item__in=items).order_by("item", "annotator", "revision")
    if not history:
        judgments = judgments.filter(counted=True, item__role=Item.Role.REGULAR)
    people, names = annotator_names(campaigns.values()) if pseudonyms is None else pseudonyms, item_names(items)
    own = [
        "span",
        "bulk",
        "shown_probability",
        *(["comment", "milliseconds", "created_at"] if pseudonyms is None else []),
    ]
    own += ["revision", "counted", "surplus", "item__role"] if history else []
    titles = {"shown_probability": "suggestion", "created_at": "time", "item__role": "role"}
    yield ["item", "annotator", "label", *further, "expression", "campaign", *(titles.get(name, name) for name in own)]
    rows = judgments.values_list("item", "annotator", "answers", "item__expression__form", "item__campaign", *own)
    for item, annotator, answers, form, campaign, span, *rest in rows.iterator(BATCH):
        labels = [answers.get(name, "") for name in (campaigns[campaign].scheme.main.name, *further)]
        yield [
            names[item],
            people[annotator],
            *labels,
            form,
            campaigns[campaign].name,
            " ".join(map(str, span or ())),
            *rest,
        ]


def export(scope: Scope, name: str, stream: IO[bytes], *, by: User | None = None) -> None:
    audit.record(scope.project.pk, by, audit.Action.EXPORTED, f"{scope.campaign or scope.project}: {name}")
    if name in JUDGMENT_FORMATS:
        return tables.write_csv(judgment_rows(scope, history=name == "history"), stream)
    # A cupt file's sentences without an expression are annotation too, so they are written back with the rest.
    sources = scope.project.sources.ready().filter(format="cupt")
    sources = sources.filter(campaign=scope.campaign) if scope.campaign else sources
    whole = Sentence.objects.filter(source__in=sources).values_list("pk", flat=True)
    form = FORMATS[name]
    form.write(records(form, decided(scope.fitted_to(form), scope.meanings(form)), whole), stream)
