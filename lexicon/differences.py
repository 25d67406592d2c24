"""What changed between two versions of an article, and joining two people's changes."""

import re
from dataclasses import dataclass, fields, replace
from difflib import SequenceMatcher
from typing import Any, TypeVar

from django.utils.translation import gettext as _

from lexicon.article import Article, Sense

T = TypeVar("T", Article, Sense)


@dataclass(frozen=True)
class Change:
    field: str
    before: str
    after: str

    @property
    def pieces(self) -> list[tuple[str, str]]:
        """Each is `same`, `del` or `ins`, with its text."""
        old, new = (re.findall(r"\w+|\s+|.", each) for each in (self.before, self.after))
        pieces = []
        for kind, old_start, old_end, start, end in SequenceMatcher(None, old, new).get_opcodes():
            removed, added = "".join(old[old_start:old_end]), "".join(new[start:end])
            pieces += [("same", added)] if kind == "equal" else [("del", removed), ("ins", added)]
        return [each for each in pieces if each[1]]


def _flat(article: Article | None, names: dict[str, str]) -> dict[tuple[str, str], tuple[str, str]]:
    """By sense and field: a title and the text."""
    if article is None:
        return {}
    own = {
        _("Headword"): article.headword,
        _("Status"): article.status,
        _("Variants"): "; ".join(article.variants),
        _("Themes"): "; ".join(article.themes),
        _("Related entries"): "; ".join(names.get(each, each) for each in article.related),
    }
    flat = {("", title): (title, text) for title, text in own.items()}
    for number, sense in enumerate(article.senses, 1):
        own = {
            _("definition"): sense.definition,
            _("labels"): ", ".join(sense.labels),
            _("equivalents"): "; ".join(map(": ".join, sense.equivalents)),
            _("examples"): "\n".join(each.text for each in sense.examples),
        }
        flat |= {
            (sense.id, name): (_("Sense %(n)d, %(field)s") % {"n": number, "field": name}, text)
            for name, text in own.items()
        }
    return flat


def between(old: Article | None, new: Article, names: dict[str, str]) -> list[Change]:
    """`names` are the related entries' headwords."""
    before, after = _flat(old, names), _flat(new, names)
    changes = [
        Change(title, before.get(key, ("", ""))[1], after.get(key, ("", ""))[1])
        for key, (title, _text) in (before | after).items()
    ]
    return [each for each in changes if each.before != each.after]


class Joiner:
    """A three-way merge, field by field. Where both have changed one, `mine` stands and `clashed` is set."""

    clashed = False

    def _value(self, base: Any, mine: Any, theirs: Any) -> Any:
        self.clashed |= base != mine != theirs != base
        return theirs if mine == base else mine

    def _fields(self, base: T, mine: T, theirs: T) -> T:
        names = [each.name for each in fields(base) if each.name != "senses"]
        return replace(
            mine, **{name: self._value(*(getattr(each, name) for each in (base, mine, theirs))) for name in names}
        )

    def join(self, base: Article, mine: Article, theirs: Article) -> Article:
        by_id = [{sense.id: sense for sense in each.senses} for each in (base, mine, theirs)]
        reordered = list(by_id[0]) != list(by_id[1])
        senses = []
        for sense_id in (by_id[1] | by_id[2]) if reordered else (by_id[2] | by_id[1]):
            old, own, other = (each.get(sense_id) for each in by_id)
            senses.append(self._fields(old, own, other) if old and own and other else self._value(old, own, other))
        return replace(self._fields(base, mine, theirs), senses=tuple(filter(None, senses)))
