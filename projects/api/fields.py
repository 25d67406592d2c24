"""The fields that the API's shapes are made of. Each that takes input has a limit."""

import math
import unicodedata
from collections.abc import Callable
from typing import Any

import django_filters.rest_framework
from django import forms
from django.db.models import Model, QuerySet
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from projects.errors import UserError
from projects.languages import language_code

MAX_ID = 2**62
Shape = type[serializers.Serializer]


def shape(title: str, /, *bases: Shape, **fields: serializers.Field) -> Shape:
    """A serializer that only lists its fields. They may have names, such as `label`, that a class body should not."""
    return type(title, bases or (serializers.Serializer,), fields)


def stored(model: type[Model], columns: str, title: str = "", /, **fields: serializers.Field) -> Shape:
    """What is shown of a row: all of `columns` as they are stored, and `fields`."""
    names = [*columns.split(), *fields]
    meta = type("Meta", (), {"model": model, "fields": names, "read_only_fields": columns.split()})
    return type(title or model.__name__, (serializers.ModelSerializer,), {**fields, "Meta": meta})


def derived(kind: serializers.Field, find: Callable[[Any], Any]) -> serializers.Field:
    """A field whose value a function finds from the whole row."""

    class Derived(serializers.Field):
        def to_representation(self, row: Any) -> Any:
            return None if (value := find(row)) is None else kind.to_representation(value)

    kind.bind("", serializers.Serializer())
    return extend_schema_field(kind)(Derived)(source="*", read_only=True, allow_null=kind.allow_null)


class Text(serializers.CharField):
    """With a default, it may be empty."""

    def __init__(self, max_length: int | None = None, **options: Any) -> None:
        options.setdefault("allow_blank", "default" in options or max_length is None)
        super().__init__(max_length=max_length, **options)

    def to_internal_value(self, data: Any) -> str:
        return unicodedata.normalize("NFC", super().to_internal_value(data))


class Language(Text):
    def __init__(self, **options: Any) -> None:
        super().__init__(35, **{"help_text": "A code such as en or sl.", **options})

    def to_internal_value(self, data: Any) -> str:
        try:
            return language_code(super().to_internal_value(data))
        except UserError as error:
            raise serializers.ValidationError(str(error)) from error


class Whole(serializers.IntegerField):
    def __init__(self, low: int | None = None, high: int | None = None, **options: Any) -> None:
        super().__init__(min_value=low, max_value=high, **options)


class Id(Whole):
    def __init__(self, **options: Any) -> None:
        super().__init__(0, MAX_ID, **options)


class Number(serializers.FloatField):
    """Null where it is undefined."""

    def __init__(self, **options: Any) -> None:
        super().__init__(allow_null=True, **options)

    def to_representation(self, value: Any) -> float | None:
        return float(value) if math.isfinite(value) else None


class Flag(serializers.BooleanField):
    pass


class Choice(serializers.ChoiceField):
    pass


class Many(serializers.ListField):
    def __init__(self, child: serializers.Field, max_length: int | None = None, **options: Any) -> None:
        super().__init__(child=child, max_length=max_length, **options)


class Texts(Many):
    def __init__(self, **options: Any) -> None:
        super().__init__(Text(), **options)


class Mapped(serializers.DictField):
    def __init__(self, child: serializers.Field, **options: Any) -> None:
        super().__init__(child=child, **options)


class Moment(serializers.DateTimeField):
    pass


class Json(serializers.JSONField):
    pass


class Upload(serializers.FileField):
    def __init__(self) -> None:
        super().__init__(max_length=255, use_url=False)


class IdFilter(django_filters.NumberFilter):
    """Unlike django-filter's own for a foreign key, it does not tell whether another project has that id."""

    field_class = forms.IntegerField


def filters(**declared: django_filters.Filter) -> type[django_filters.FilterSet]:
    return type("Filters", (django_filters.rest_framework.FilterSet,), declared)


def among(rows: QuerySet[Any], ids: list[int], name: str) -> list[Any]:
    """The rows with those ids, all of which must be on offer."""
    found = list(rows.filter(pk__in=ids))
    if missing := set(ids) - {each.pk for each in found}:
        raise serializers.ValidationError({name: [f"The project has none with the id {min(missing)}."]})
    return found


def one_of(rows: QuerySet[Any], pk: int | None, name: str) -> Any:
    return None if pk is None else among(rows, [pk], name)[0]
