"""A table of results, for a spreadsheet, a paper or a dataset card."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from annotation.agreement.bootstrap import Estimate
from annotation.agreement.summary import show
from corpus.formats.tables import csv_lines

Value = str | int | float | Estimate | None

_LATEX = {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "|": r"\textbar{}"}
_LATEX |= {"<": r"\textless{}", ">": r"\textgreater{}", "\n": " ", "\r": " ", "–": "--"}
_LATEX |= {sign: f"\\{sign}" for sign in "&%$#_{}"} | {sign: f"{{{sign}}}" for sign in "[]*"}


def latex_text(text: str) -> str:
    return "".join(_LATEX.get(character, character) for character in text)


def markdown_text(text: str) -> str:
    return re.sub(r"([\\`*_\[\]<>|#&~])", r"\\\1", " ".join(text.split()))


def shown(value: Value) -> str:
    if isinstance(value, Estimate):
        return show(value)
    return (
        "–"
        if value is None
        else f"{value:.3f}"
        if isinstance(value, float)
        else f"{value:,}"
        if isinstance(value, int)
        else value
    )


@dataclass(frozen=True)
class Table:
    name: str
    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[Value]]

    @property
    def cells(self) -> list[list[str]]:
        return [[shown(value) for value in row] for row in self.rows]

    def csv(self) -> bytes:
        """Unrounded, with each interval's ends in columns of their own."""
        wide = {n for row in self.rows for n, value in enumerate(row) if isinstance(value, Estimate)}

        def spread(column: int, value: Value) -> list[object]:
            if isinstance(value, Estimate):
                return [value.value, value.low, value.high]
            return [value, None, None] if column in wide else [value]

        header = [
            f"{name}{end}"
            for n, name in enumerate(self.header)
            for end in (["", " low", " high"] if n in wide else [""])
        ]
        return b"".join(
            csv_lines([header, *([cell for pair in enumerate(row) for cell in spread(*pair)] for row in self.rows)])
        )

    def latex(self) -> str:
        """It needs the booktabs package."""
        first = self.rows[0] if self.rows else self.header
        header, *body = (" & ".join(map(latex_text, row)) + r" \\" for row in [self.header, *self.cells])
        columns = "".join("l" if isinstance(value, str) else "r" for value in first)
        lines = [
            r"\begin{table}",
            r"\centering",
            rf"\caption{{{latex_text(self.title)}}}",
            rf"\label{{tab:{self.name}}}",
        ]
        lines += [rf"\begin{{tabular}}{{{columns}}}", r"\toprule", header, r"\midrule", *body, r"\bottomrule"]
        return "\n".join([*lines, r"\end{tabular}", r"\end{table}", ""])

    def markdown(self) -> str:
        header, *body = ("| " + " | ".join(map(markdown_text, row)) + " |" for row in [self.header, *self.cells])
        return "\n".join([header, "|---" * len(self.header) + "|", *body, ""])
