"""Parses the supported subset of CQL."""

import math
import re
from dataclasses import dataclass
from functools import cache
from typing import Any

import regex
from lark import Lark, Token, Transformer, UnexpectedInput, v_args
from lark.exceptions import VisitError

from projects.errors import UserError

MAX_LENGTH = 20_000
MAX_DEPTH = 20
MAX_REPEAT = 100
MAX_PATTERN_REPEAT = 10_000
ATTRIBUTES = ("word", "lemma", "tag", "upos", "lc", "lemma_lc")

GRAMMAR = r"""
start: choice within*
?choice: sequence ("|" sequence)*
?sequence: repeat+
?repeat: unit QUANTIFIER?
?unit: token | "(" choice ")"
?token: "[" "]" -> any | "[" either "]" | STRING FLAG? -> word | "(" "meet" token token (INT INT)? ")" -> meet
?either: both ("|" both)*
?both: negation ("&" negation)*
?negation: "!" negation -> negated | "(" either ")" | NAME OPERATOR STRING FLAG? -> test
within: "within" "<" NAME (either+)? "/"? ">"

QUANTIFIER: /[?*+]|\{\s*\d{1,9}\s*(,\s*\d{0,9}\s*)?\}|\{\s*,\s*\d{1,9}\s*\}/
OPERATOR: "!==" | "==" | "!=" | "="
FLAG: /%[a-z]+/
STRING: /"(?:[^"\\]|\\.)*"/
INT: /[+-]?\d{1,9}/
NAME: /[^\W\d][\w.-]*/
%ignore /\s+/
"""

UNSUPPORTED = {
    r"\bcontaining\b": "“containing”",
    r"\bunion\b": "“union”",
    r"!\s*within\b": "“!within”",
    r"\bwithin\s*[\[(\"]": "“within” a query",
    r"\b(?:ws|swap|ccoll)\s*\(": "a word sketch operator",
    r"::|[\]\")]\s*&\s*\w+\.\w": "a global condition",
    r"\w+\s*:\s*[\[\"(]|@": "a labelled token",
    r"~": "the thesaurus operator “~”",
    r"\w\s*!?[<>]=": "a comparison with “<=” or “>=”",
    r"(?:^|[\]\")])\s*</?\w+": "a structure outside “within”",
}


class QueryError(UserError):
    def __init__(self, cause: str, query: str = "", position: int | None = None) -> None:
        self.cause = cause
        self.pointer = ""
        """The query around the fault, and under it a caret."""
        if position is not None:
            start = max(0, position - 60)
            shown = re.sub(r"\s", " ", query[start : position + 30])
            self.cause = f"{cause} (at character {position + 1})"
            self.pointer = f"{shown}\n{' ' * (position - start)}^"
        super().__init__(f"{self.cause}.\n{self.pointer}".rstrip())


@dataclass(frozen=True)
class Test:
    attribute: str
    value: str
    literal: bool = False
    ignore_case: bool = False


@dataclass(frozen=True)
class Not:
    inner: "Condition"


@dataclass(frozen=True)
class All:
    """With no parts, it is any token."""

    parts: tuple["Condition", ...]


@dataclass(frozen=True)
class Either:
    parts: tuple["Condition", ...]


@dataclass(frozen=True)
class Meet:
    subject: "Condition"
    neighbour: "Condition"
    low: int = -1
    high: int = 1


@dataclass(frozen=True)
class Chain:
    parts: tuple["Pattern", ...]


@dataclass(frozen=True)
class Choice:
    parts: tuple["Pattern", ...]


@dataclass(frozen=True)
class Repeat:
    inner: "Pattern"
    least: int
    most: int | None


Condition = Test | Not | All | Either | Meet
Pattern = Condition | Chain | Choice | Repeat


@dataclass(frozen=True)
class Query:
    pattern: Pattern
    documents: tuple[Condition, ...] = ()
    """Conditions on a document's metadata, all of which must hold."""


def tests_in(node: Pattern) -> list[Test]:
    match node:
        case Test():
            return [node]
        case Not(inner) | Repeat(inner):
            return tests_in(inner)
        case Meet(subject, neighbour):
            return tests_in(subject) + tests_in(neighbour)
        case _:
            return [test for part in node.parts for test in tests_in(part)]


def quote(value: str) -> str:
    """As a string for `==`."""
    return '"' + re.sub(r'(["\\])', r"\\\1", value) + '"'


@v_args(inline=True)
class _Builder(Transformer[Token, Any]):
    def __init__(self, text: str) -> None:
        super().__init__()
        self.text = text

    def _fault(self, cause: str, token: Token) -> QueryError:
        return QueryError(cause, self.text, token.start_pos)

    def test(self, name: str, operator: str, string: Token, flag: Token | None = None) -> Condition:
        if flag not in (None, "%c"):
            raise self._fault(f"The flag “{flag}” is not supported. %c, to ignore case, is", flag or string)
        literal = operator.endswith("==")
        value = re.sub(r"\\(.)", r"\1", string[1:-1]) if literal else string[1:-1]
        if not literal:
            if math.prod(max(1, int(n)) for n in re.findall(r"\{(\d{1,20})", value)) > MAX_PATTERN_REPEAT:
                raise self._fault("The regular expression repeats too much", string)
            try:
                regex.compile(value)
            except (regex.error, RecursionError, ValueError, OverflowError) as error:
                raise self._fault(
                    f"The regular expression is wrong ({error}). == compares literally", string
                ) from error
        test = Test(str(name), value, literal, flag is not None)
        return Not(test) if operator.startswith("!") else test

    def word(self, string: Token, flag: Token | None = None) -> Condition:
        return self.test("word", "=", string, flag)

    def any(self) -> All:
        return All(())

    def negated(self, inner: Condition) -> Not:
        return Not(inner)

    def both(self, *parts: Condition) -> All:
        return All(parts)

    def either(self, *parts: Condition) -> Either:
        return Either(parts)

    def meet(self, subject: Condition, neighbour: Condition, *window: Token) -> Meet:
        if window and int(window[0]) > int(window[1]):
            raise self._fault("The window of “meet” ends before it starts", window[0])
        return Meet(subject, neighbour, *map(int, window))

    def repeat(self, inner: Pattern, quantifier: Token) -> Repeat:
        bounds = {"?": "0,1", "*": "0,", "+": "1,"}.get(quantifier, quantifier[1:-1]).split(",")
        least, most = int(bounds[0].strip() or 0), int(bounds[-1]) if bounds[-1].strip() else None
        if max(least, most or 0) > MAX_REPEAT or (most is not None and most < least):
            raise self._fault(f"A repeat needs a rising range within 0 to {MAX_REPEAT}", quantifier)
        return Repeat(inner, least, most)

    def sequence(self, *parts: Pattern) -> Chain:
        return Chain(parts)

    def choice(self, *parts: Pattern) -> Choice:
        return Choice(parts)

    def within(self, name: Token, *conditions: Condition) -> tuple[Condition, ...]:
        if name not in ("doc", "text") and (name != "s" or conditions):
            raise self._fault(f"“within <{name} …>” is not supported. <s/>, and <doc …/> with its metadata, are", name)
        return conditions

    def start(self, pattern: Pattern, *filters: tuple[Condition, ...]) -> Query:
        for test in tests_in(pattern):
            if test.attribute not in ATTRIBUTES:
                place = re.search(rf"(?<!\w){re.escape(test.attribute)}\s*!?=", self.text)
                cause = f"There is no attribute “{test.attribute}”. Use {', '.join(ATTRIBUTES)}"
                raise QueryError(cause, self.text, place.start() if place else None)
        return Query(pattern, tuple(condition for conditions in filters for condition in conditions))


@cache
def _parser() -> Lark:
    return Lark(GRAMMAR, parser="lalr")


def _check_size(text: str, bare: str) -> None:
    if len(text) > MAX_LENGTH:
        raise QueryError(f"A query can have {MAX_LENGTH:,} characters at most")
    depth = 0
    for position, character in enumerate(bare):
        depth += (character == "(") - (character == ")")
        if depth > MAX_DEPTH:
            raise QueryError(f"A query can nest {MAX_DEPTH} deep at most", text, position)
    if negations := re.search(rf"(?:!\s*){{{MAX_DEPTH}}}", bare):
        raise QueryError(f"A query can nest {MAX_DEPTH} deep at most", text, negations.start())


def parse(text: str) -> Query:
    bare = re.sub(r'"(?:[^"\\]|\\.)*"', lambda found: f'"{" " * (len(found[0]) - 2)}"', text[: MAX_LENGTH + 1])
    _check_size(text, bare)
    try:
        tree = _parser().parse(text)
    except UnexpectedInput as error:
        for sign, name in UNSUPPORTED.items():
            if found := re.search(sign, bare):
                raise QueryError(f"The query uses {name}, which is not supported", text, found.start()) from error
        if getattr(getattr(error, "token", None), "type", "") == "$END":
            raise QueryError("The query ends too early", text, len(text)) from error
        position = error.pos_in_stream or 0
        hint = ". A value stands between two straight double quotes" if text[position] in "\"'“”„" else ""
        raise QueryError(f"“{text[position]}” was not expected{hint}", text, position) from error
    try:
        query: Query = _Builder(text).transform(tree)
    except VisitError as error:
        raise error.orig_exc from None
    return query
