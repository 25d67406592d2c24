"""What differs between a release and what came after it."""

import gzip
import json
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from django.utils.translation import gettext as _

from annotation import datasets
from annotation.models import Release


class Held(NamedTuple):
    key: str
    expression: str
    label: str
    span: list[int]


Contents = Mapping[int, Held]
"""By instance id."""


class Change(NamedTuple):
    kind: str
    key: str
    expression: str
    before: str
    after: str


@dataclass(frozen=True)
class Changes:
    rows: list[Change]

    @property
    def counts(self) -> dict[str, int]:
        return dict(Counter(change.kind for change in self.rows))


def contents_of(instances: Iterable[datasets.Decided]) -> Contents:
    return {
        each.instance_id: Held(m.key, m.expression, m.label, list(m.span))
        for each in instances
        for m in each.record.marks
    }


def pack(contents: Contents) -> bytes:
    return gzip.compress(json.dumps(contents).encode())


def stored(release: Release) -> Contents:
    with release.contents.open("rb") as stream:
        return {int(pk): Held(*held) for pk, held in json.loads(gzip.decompress(stream.read())).items()}


def between(old: Contents, new: Contents) -> Changes:
    rows = []
    for pk in sorted(old.keys() | new.keys()):
        before, after = old.get(pk), new.get(pk)
        if before and after:
            if before.label != after.label:
                rows.append(Change(_("relabelled"), after.key, after.expression, before.label, after.label))
            if before.span != after.span:
                rows.append(Change(_("span changed"), after.key, after.expression, str(before.span), str(after.span)))
        elif after:
            rows.append(Change(_("added"), after.key, after.expression, "", after.label))
        elif before:
            rows.append(Change(_("removed"), before.key, before.expression, before.label, ""))
    return Changes(rows)


def since(release: Release) -> Changes:
    """What a new release with the same scope would change."""
    scope = datasets.Scope(release.project, release.campaign, release.unclear, release.model_labels)
    return between(stored(release), contents_of(datasets.decided(scope, scope.meanings(datasets.FORMATS["jsonl"]))))
