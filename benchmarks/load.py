"""The cost of a judgment among 30,000 items and among a million, and the waits of 100 annotators at once."""

import statistics
import time
from concurrent.futures import ThreadPoolExecutor

from benchmarks.common import installation
from benchmarks.serving import LINES, Annotator, serving, write_lines

ITEMS, ANNOTATORS, SECONDS = 1_000_000, 100, 120


def work(annotator: Annotator, start: float) -> list[float]:
    """A wait counts from when the save was due, so a slow server cannot lighten its own load."""
    waits = []
    for second in range(SECONDS):
        time.sleep(max(0, start + second - time.monotonic()))
        annotator.judge()
        waits.append(1000 * (time.monotonic() - start - second))
    return waits


def main() -> None:
    with installation() as home, serving(home) as server:
        for count in (LINES, ITEMS):
            slug = server.project(f"Of {count}", ANNOTATORS)
            server.bring(slug, write_lines(home / "lines.jsonl", count))
            annotators, start = server.annotators(slug), time.monotonic()
            for number, annotator in enumerate(annotators):
                annotator.top_up()
                annotator.judge(1 + number % 24)  # so that their sheets do not all end in the same second
                annotator.connection.close()  # as the server would, during the pause
            opening = 1000 * (time.monotonic() - start) / ANNOTATORS
            time.sleep(90)  # until autovacuum has been over the new rows
            print(f"{count:,} items: opening a sheet and a first save take {opening:.0f} ms")
            print(f"  a judgment and the next line: {server.judgment_cost(annotators[:2]):.1f} CPU ms")
            starts = [time.monotonic() + 1 + number / ANNOTATORS for number in range(ANNOTATORS)]
            with ThreadPoolExecutor(ANNOTATORS) as pool:
                waits = [each for own in pool.map(work, annotators, starts) for each in own]
            cuts = statistics.quantiles(waits, n=100)
            print(
                f"  {len(waits):,} saves: median {cuts[49]:.0f}, p95 {cuts[94]:.0f}, p99 {cuts[98]:.0f} ms", flush=True
            )


if __name__ == "__main__":
    main()
