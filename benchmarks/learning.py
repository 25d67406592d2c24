"""Active learning against random sampling, through `idiomine simulate`.

With `choice`, every strategy runs on the rows that are not for testing, which is how the default is chosen.
"""

import json
import sys

from benchmarks.common import DATA, KEPT, result_of
from detection.mice.active.strategies import DEFAULT, STRATEGIES


def curve(*arguments: object) -> dict[int, float]:
    return {point["labels"]: point["macro_f1"] for point in result_of("simulate", *arguments)["curve"]}


def main() -> None:
    for name in ("colf-vid", "italian-verb-noun"):
        path, strategies = DATA / f"instances/{name}.jsonl", [DEFAULT, "uncertainty"]
        if "choice" in sys.argv:
            rows = [row for row in map(json.loads, path.read_text().splitlines()) if row.pop("split") != "test"]
            path, strategies = KEPT / "choice.jsonl", [each for each in STRATEGIES if each != "random"]
            path.write_text("".join(json.dumps(row) + "\n" for row in rows))
        at_random = curve(path, "--strategy", "random", "--budget", 1_500, "--every", 100)
        print(f"{name}, random: " + ", ".join(f"{n} labels {at_random[n]:.3f}" for n in (100, 300, 500, 1_500)))
        for strategy in strategies:
            own = curve(path, "--strategy", strategy, "--budget", 500 if "choice" in sys.argv else 800)
            reached = next((labels for labels, score in own.items() if score >= at_random[1_500]), None)
            figures = ", ".join(f"{n} labels {own[n]:.3f}" for n in (100, 300, 500))
            print(f"{name}, {strategy}: {figures}; level with 1,500 random ones at {reached}", flush=True)


if __name__ == "__main__":
    main()
