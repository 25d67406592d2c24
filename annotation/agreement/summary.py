"""The figures of the `agreement` command."""

from collections.abc import Iterator, Sequence
from typing import Any

from annotation.agreement.bootstrap import Estimate
from annotation.agreement.pairwise import Pair
from annotation.agreement.pooled import Pooled


def show(estimate: Estimate | None) -> str:
    if estimate is None or estimate.value is None:
        return "undefined"
    interval = "" if estimate.low is None else f" [{estimate.low:.3f}, {estimate.high:.3f}]"
    return f"{estimate.value:.3f}{interval}"


def as_json(overall: Pooled, pairs: Sequence[Pair], labels: Sequence[str]) -> dict[str, Any]:
    return {
        "items": overall.items,
        "judgments": overall.judgments,
        "lone_items": overall.lone_items,
        "labels": list(labels),
        "resampled": "expressions" if overall.by_expression else "items",
        "observed": overall.observed.value,
        "alpha": overall.alpha.to_json(),
        "alphas": {level: each.to_json() for level, each in overall.alphas.items()},
        "fleiss": overall.fleiss.to_json(),
        "ac1": overall.ac1.to_json(),
        "pairs": [
            {
                "annotators": list(pair.names),
                "items": pair.items,
                "observed": pair.observed.value,
                "kappa": pair.kappa.to_json(),
                "standard_error": pair.standard_error,
                **({"linear": pair.linear.to_json()} if pair.linear else {}),
                **({"quadratic": pair.quadratic.to_json()} if pair.quadratic else {}),
                "confusion": pair.table.tolist(),
            }
            for pair in pairs
        ],
    }


def as_text(overall: Pooled, pairs: Sequence[Pair]) -> Iterator[str]:
    yield f"{overall.items:,} items with two or more judgments; {overall.lone_items:,} with one were left out."
    figures = {"Observed agreement": overall.observed}
    figures |= {f"Krippendorff's alpha, {level}": each for level, each in overall.alphas.items()}
    for name, each in (figures | {"Fleiss' kappa": overall.fleiss, "Gwet's AC1": overall.ac1}).items():
        yield f"{name:<32}{show(each)} {each.reason}".rstrip()
    for pair in pairs:
        weighted = f", linear {show(pair.linear)}, quadratic {show(pair.quadratic)}" if pair.linear else ""
        figures_of_pair = f"observed {pair.observed.value:.3f}, Cohen's kappa {show(pair.kappa)}{weighted}"
        yield f"{' and '.join(pair.names)}: {pair.items:,} items, {figures_of_pair} {pair.kappa.reason}".rstrip()
