"""The shapes of sentences and searches, which the apps above use too."""

from typing import Any

from corpus import search
from corpus.models import Instance
from corpus.query.syntax import MAX_LENGTH
from projects.api.fields import Choice, Flag, Id, Many, Mapped, Text, Texts, Whole, shape, stored

InstanceShape = stored(
    Instance,
    "id key source sentence span split meta",
    expression_id=Whole(),
    expression=Text(),
    language=Text(source="sentence.language"),
    tokens=Texts(source="sentence.tokens"),
)
Context = shape("Context", before=Texts(), after=Texts(), meta=Mapped(Text()))
Search = shape(
    "Search",
    q=Text(MAX_LENGTH, help_text="Plain words, or CQL."),
    source=Id(required=False, help_text="Only this text."),
    metadata=Many(Text(500), 10, default=list, help_text="Each as key=value."),
    ends_only=Flag(default=False, help_text="Keep only the first and last word of a hit."),
    only=Many(Text(500), 5_000, default=list, help_text="Keep the hits of these candidates."),
    sample=Whole(1, 10**9, required=False),
    seed=Whole(0, 2**32, default=1),
    order=Choice(["left", "hit", "right"], required=False),
)


def search_of(q: str, metadata: list[str], **given: Any) -> search.Search:
    pairs = [(key, value) for each in metadata for key, _equals, value in [each.partition("=")]]
    return search.Search(q, metadata=pairs, **given)
