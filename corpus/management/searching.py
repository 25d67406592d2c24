from argparse import ArgumentParser, ArgumentTypeError
from typing import Any

from corpus import search
from corpus.query import engine
from projects.commands import Command


def count(text: str) -> int:
    if not text.isdecimal():
        raise ArgumentTypeError("expected a whole number, 0 or more")
    return int(text)


class SearchCommand(Command):
    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("query", metavar="CQL", help="CQL, or plain words to match by lemma")
        parser.add_argument("--project", required=True, metavar="SLUG")
        parser.add_argument("--ends", action="store_true", help="take a hit to be its first and last word only")
        parser.add_argument("--timeout", type=count, default=int(engine.SECONDS), metavar="SECONDS")
        parser.add_argument("--json", action="store_true")

    def run_search(self, options: dict[str, Any], **more: Any) -> search.Result:
        asked = search.Search(options["query"], ends_only=options["ends"], **more)
        result = search.run(self.project(options["project"]), asked, options["timeout"])
        for note in result.notes:
            self.warn(note)
        return result
