"""Making and editing entries."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from django.db import transaction
from django.db.models import Count, F, Q
from django.utils.translation import gettext as _

from annotation import decisions
from annotation.agreement import proportions
from annotation.agreement.bootstrap import Estimate
from corpus.formats.labels import Meaning
from corpus.keys import tidy
from corpus.models import Expression, Instance
from lexicon.models import Entry, Example
from projects.errors import UserError
from projects.models import Project, User

EXAMPLES = 3
CONSIDERED = 500
GOOD_LENGTH = range(10, 26)


@dataclass(frozen=True)
class Counts:
    """An expression's instances, by their current decision."""

    instances: int
    idiomatic: int
    literal: int
    other: int
    share: Estimate
    """Of idiomatic instances, among the representative ones that were decided one way or the other."""
    sample: int

    @property
    def undecided(self) -> int:
        return self.instances - self.idiomatic - self.literal - self.other


def counts_for(expression: Expression) -> Counts:
    current = decisions.current(expression.project, expression=expression)
    settled = Counter(dict(current.values_list("meaning").annotate(Count("pk"))))
    idiomatic, literal = settled[Meaning.IDIOMATIC], settled[Meaning.LITERAL]
    instances = Instance.objects.of(expression.project).filter(expression=expression).count()
    fair = Counter(dict(decisions.representative(current).values_list("meaning").annotate(Count("pk"))))
    sample = fair[Meaning.IDIOMATIC] + fair[Meaning.LITERAL]
    share = proportions.share(fair[Meaning.IDIOMATIC], sample)
    return Counts(instances, idiomatic, literal, settled.total() - idiomatic - literal, share, sample)


def ready_for_entry(project: Project) -> Sequence[tuple[int, str, int, int]]:
    """Id, form, and idiomatic and literal decisions of each expression that has no entry, the best attested first."""
    rows = (
        decisions.current(project)
        .filter(item__expression__entry=None)
        .values_list("item__expression", "item__expression__form")
    )
    counted = rows.annotate(
        idiomatic=Count("pk", filter=Q(meaning=Meaning.IDIOMATIC)),
        literal=Count("pk", filter=Q(meaning=Meaning.LITERAL)),
    )
    return list(counted.filter(idiomatic__gt=0).order_by("-idiomatic", "item__expression__plain"))


def _flaws(tokens: Sequence[str]) -> tuple[bool, int]:
    """Lower is better: a whole sentence, of a length that reads well in a dictionary."""
    whole = not tokens[0][0].islower() and tokens[-1][-1] in ".!?。"
    return not whole, max(GOOD_LENGTH.start - len(tokens), len(tokens) - GOOD_LENGTH[-1], 0)


def example_of(instance: Instance, span: Sequence[int] | None = None) -> Example:
    copied = {"tokens": instance.sentence.tokens, "glued": instance.sentence.glued, "span": span or instance.span}
    return Example(instance=instance, source_name=instance.source.name, **copied)


def proposed_examples(expression: Expression, taken: Collection[Example] = (), limit: int = EXAMPLES) -> list[Example]:
    """Unsaved, from the instances decided idiomatic, best first and no sentence twice."""
    idiomatic = decisions.current(expression.project, expression=expression).filter(meaning=Meaning.IDIOMATIC)
    seen, proposals = {tuple(example.tokens) for example in taken}, []
    for decision in idiomatic.select_related("item__instance__sentence", "item__instance__source").order_by("item")[
        :CONSIDERED
    ]:
        if (instance := decision.item.instance) and (tokens := tuple(instance.sentence.tokens)) not in seen:
            seen.add(tokens)
            proposals.append(example_of(instance, decision.span))
    return sorted(proposals, key=lambda example: _flaws(example.tokens))[:limit]


@transaction.atomic
def create(*, editor: User, expression: Expression, definition: str = "") -> Entry:
    if not (examples := proposed_examples(expression)):
        raise UserError(_("“%s” has no instance that was decided idiomatic.") % expression)
    return add(
        editor=editor, expression=expression, origin=Entry.Origin.ANNOTATION, examples=examples, definition=definition
    )


@transaction.atomic
def add(
    *, editor: User, expression: Expression, origin: Entry.Origin, examples: Sequence[Example], definition: str = ""
) -> Entry:
    """A second click finds the entry that the first one made."""
    defaults = {"project": expression.project, "headword": expression.form, "created_by": editor, "origin": origin}
    defaults["source_name"] = examples[0].source_name if examples else ""
    entry, new = Entry.objects.get_or_create(expression=expression, defaults=defaults)
    if new:
        entry.senses.create(definition=definition).examples.set(examples, bulk=False)
    return entry


@transaction.atomic
def edit(entry: Entry, *, version: int, headword: str, definition: str, examples: Sequence[Example]) -> None:
    if not Entry.objects.filter(pk=entry.pk, version=version).update(headword=tidy(headword), version=F("version") + 1):
        raise UserError(_("Someone else changed this entry while you were editing. Compare it, then save again."))
    sense = entry.senses.get()
    sense.definition = definition
    sense.save()
    sense.examples.exclude(pk__in=[example.pk for example in examples if example.pk]).delete()
    sense.examples.add(*examples, bulk=False)
