"""What an experiment gives, and its files."""

from dataclasses import dataclass

from annotation.agreement.tables import Table, Value
from detection.mice.scores import Scores

SCORES = ("Accuracy", "F1", "Macro F1", "Majority macro F1")


@dataclass(frozen=True)
class Figure:
    name: str
    svg: bytes


Output = Table | Figure


def cells(scores: Scores) -> list[Value]:
    return [scores.accuracy, scores.f1, scores.macro_f1, scores.majority_macro_f1]


def files_of(output: Output) -> dict[str, bytes]:
    if isinstance(output, Figure):
        return {f"{output.name}.svg": output.svg}
    return {
        f"{output.name}.csv": output.csv(),
        f"{output.name}.tex": output.latex().encode(),
        f"{output.name}.md": f"{output.title}\n\n{output.markdown()}".encode(),
    }
