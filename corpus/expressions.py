"""Finding expressions by their form, and adding those that a project lacks."""

from collections.abc import Iterable

from corpus.formats.records import MAX_EXPRESSION_LENGTH
from corpus.keys import folded, plain, tidy
from corpus.models import Expression, Source
from projects.locks import Lock, lock

Name = tuple[str, str]
"""A language and a form."""


def form_of(lemmas: Iterable[str]) -> str:
    """The name of a hit that came without one."""
    return tidy(" ".join(lemmas))[:MAX_EXPRESSION_LENGTH] or "_"


def ensure_in(project_id: int, names: Iterable[Name]) -> dict[Name, int]:
    """The id of each expression. Call it inside a transaction."""
    lock(Lock.CORPUS, project_id)
    keys = {name: (name[0], folded(name[1])) for name in dict.fromkeys(names)}
    known = Expression.objects.filter(project=project_id, key__in={key for _, key in keys.values()})
    ids = {(language, key): pk for pk, language, key in known.values_list("pk", "language", "key")}
    new: dict[Name, Expression] = {}
    for (language, form), identity in keys.items():
        if identity not in ids and identity not in new:
            fields = {"language": language, "form": tidy(form), "key": identity[1], "plain": plain(tidy(form))}
            new[identity] = Expression(project_id=project_id, **fields)
    Expression.objects.bulk_create(new.values(), 5_000)
    ids |= {identity: expression.pk for identity, expression in new.items()}
    return {name: ids[identity] for name, identity in keys.items()}


def ensure(source: Source, names: Iterable[Name]) -> dict[Name, int]:
    """The same, recorded as occurring in the source."""
    found = ensure_in(source.project_id, names)
    source.expressions.add(*found.values())
    return found
