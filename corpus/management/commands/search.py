from argparse import ArgumentParser
from typing import Any

from corpus import search
from corpus.formats.concordance import parts_of
from corpus.management.searching import SearchCommand, count
from corpus.query.hits import ORDERS

WIDTH = 45


class Command(SearchCommand):
    help = "Print a query's concordance lines, or their number."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--count", action="store_true", help="print only the number of hits")
        parser.add_argument("--sort", choices=ORDERS, default="")
        parser.add_argument("--sample", type=count, metavar="N")
        parser.add_argument("--seed", type=count, default=1)

    def handle(self, *args: Any, **options: Any) -> None:
        result = self.run_search(options, order=options["sort"], sample=options["sample"], seed=options["seed"])
        if options["count"]:
            return self.print_json(len(result.hits))
        lines = (parts_of(each.sentence.tokens, each.sentence.glued, each.span) for each in search.found(result))
        if options["json"]:
            return self.print_json([dict(zip(ORDERS, parts, strict=True)) for parts in lines])
        for left, hit, right in lines:
            self.stdout.write(f"{left[-WIDTH:]:>{WIDTH}}  <{hit}>  {right[:WIDTH]}")
