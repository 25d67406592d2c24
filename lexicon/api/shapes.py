"""An article as the API shows and takes it."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from rest_framework.exceptions import ValidationError

from annotation.api.shapes import EstimateShape
from corpus.keys import tidy
from corpus.models import Instance
from lexicon import evidence, examples, finding
from lexicon.article import MAX_HEADWORD, MAX_LISTED, MAX_SENSES, MAX_TEXT, STATUSES, Article, Example, Sense
from lexicon.models import Entry
from projects.api.fields import Choice, Flag, Language, Many, Mapped, Number, Text, Texts, Whole, shape
from projects.api.paging import Computed
from projects.models import Project


class Names(Many):
    def __init__(self, **options: Any) -> None:
        super().__init__(Text(MAX_HEADWORD), MAX_LISTED, default=list, **options)


class Equivalent(shape("Equivalent", language=Language(), text=Text(MAX_HEADWORD))):  # type: ignore[misc]
    def to_representation(self, pair: tuple[str, str]) -> dict[str, str]:
        return {"language": pair[0], "text": pair[1]}


ExampleShape = shape(
    "Example",
    text=Text(2 * MAX_TEXT, source="__str__", help_text="With the idiom in [[double brackets]]."),
    literal=Flag(default=False),
    source=Text(read_only=True, help_text="Kept for as long as the text is an example or a proposal of the entry."),
)
SenseShape = shape(
    "Sense",
    id=Text(12, required=False, help_text="Leave it out for a new sense."),
    definition=Text(MAX_TEXT, default=""),
    labels=Names(),
    equivalents=Equivalent(many=True, max_length=MAX_LISTED, default=list),
    examples=ExampleShape(many=True, max_length=MAX_LISTED, default=list),
)
ArticleShape = shape(
    "Article",
    headword=Text(MAX_HEADWORD),
    status=Choice(STATUSES, default=STATUSES[0]),
    variants=Names(),
    themes=Names(),
    related=Names(help_text="The `uid`s of other entries."),
    senses=SenseShape(many=True, max_length=MAX_SENSES),
)
Gloss = shape("Gloss", sense=Text(), language=Text(), text=Text(), model_written=Flag())
Share = shape("Share", value=Text(), lines=Whole(), sample=Whole(), idiomatic=EstimateShape())
Evidence = shape(
    "Evidence",
    counts=Mapped(Mapped(Whole()), help_text="For each facet, the lines with each of its values."),
    overall=Share(),
    per_million=Number(),
    by_metadata=Mapped(Share(many=True)),
)
EvidenceLine = shape("EvidenceLine", instance=Whole(), tokens=Texts(), span=Many(Whole()), facets=Mapped(Text()))
Facets = shape("Facets", having=Many(Text(500), 10, default=list, help_text="Each as facet=value."))
Finding = shape(
    "Finding",
    q=Text(200, help_text="Any inflected word of a headword, a meaning or a theme."),
)


def lines_having(lines: list[evidence.Line], having: list[str]) -> Computed:
    def rows(page: list[evidence.Line]) -> list[dict[str, Any]]:
        own = Instance.objects.select_related("sentence").in_bulk([each.instance_id for each in page])
        return [
            {"instance": pk, "tokens": own[pk].sentence.tokens, "span": each.span, "facets": each.facets}
            for each in page
            if (pk := each.instance_id) in own
        ]

    return Computed(evidence.having(lines, dict(each.partition("=")[::2] for each in having)), rows)


def proposals(entry: Entry) -> list[Example]:
    taken = [example for sense in entry.article.senses for example in sense.examples]
    return examples.proposed(entry.project, list(entry.links.values_list("expression", flat=True)), taken)


def _sense(given: Mapping[str, Any], base: Article, offered: Mapping[tuple[str, bool], Example]) -> Sense:
    if (old := base.sense(given["id"]) if "id" in given else Sense()) is None:
        raise ValidationError({"senses": [f"The entry has no sense “{given['id']}”."]})
    typed = [(each["__str__"], each["literal"]) for each in given["examples"]]
    return replace(
        old,
        definition=given["definition"],
        labels=tuple(given["labels"]),
        equivalents=tuple((each["language"], each["text"]) for each in given["equivalents"]),
        examples=tuple(offered.get(each) or Example.typed(each[0], literal=each[1]) for each in typed),
    )


def article_of(given: Mapping[str, Any], project: Project, base: Article, proposed: list[Example]) -> Article:
    """`base` is the version that the editor started from."""
    others = project.entries.live().filter(uid__in=given["related"]).values_list("uid", flat=True)
    for name, known in [("themes", finding.lexicon_of(project).themes), ("related", others)]:
        if unknown := set(given[name]) - {*known, *getattr(base, name)}:
            raise ValidationError({name: [f"The lexicon has no “{min(unknown)}”."]})
    offered = {(str(each), each.literal): each for each in [*proposed, *(e for s in base.senses for e in s.examples)]}
    senses = tuple(_sense(each, base, offered) for each in given["senses"])
    if len({each.id for each in senses}) < len(senses):
        raise ValidationError({"senses": ["A sense is there twice."]})
    lists = {name: tuple(dict.fromkeys(given[name])) for name in ("variants", "themes", "related")}
    return replace(base, headword=tidy(given["headword"]), status=given["status"], senses=senses, **lists)  # type: ignore[arg-type]
