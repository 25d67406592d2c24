from argparse import ArgumentParser
from typing import Any

from corpus.management.searching import SearchCommand, count
from corpus.query.measures import TITLES


class Command(SearchCommand):
    help = "Group a query's hits by their lemmas, with association measures."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--min-frequency", type=count, default=1, metavar="N")
        parser.add_argument("--sort", choices=TITLES, default="frequency")

    def handle(self, *args: Any, **options: Any) -> None:
        result = self.run_search(options)
        if not all(source.is_corpus for source in result.sources):
            self.warn("Concordance files count only towards frequency and INF-VAR: the other measures need a corpus.")
        grouped = result.candidates()
        rows = grouped.rows(grouped.ranked(options["sort"], options["min_frequency"]))
        if options["json"]:
            return self.print_json([{"expression": row.expression, **row.scores} for row in rows])
        shown = grouped.available()
        self.stdout.write(f"{'Expression':<32}" + "".join(f"{TITLES[name]:>15}" for name in shown))
        for row in rows:
            cells = (
                "–" if (value := row.scores[name]) is None else f"{value:,.{2 * (name != 'frequency')}f}"
                for name in shown
            )
            self.stdout.write(f"{row.expression:<32}" + "".join(f"{cell:>15}" for cell in cells))
