import sys
from argparse import ArgumentParser
from collections.abc import Iterator, Sequence
from contextlib import nullcontext
from itertools import islice
from pathlib import Path
from typing import Any

from django.db import transaction

from corpus import instances, matching, search
from corpus.formats import jsonl, lists
from corpus.formats.files import InputFile, Options
from corpus.instances import Occurrence
from corpus.management.searching import count
from corpus.models import Sentence
from projects.commands import Command as BaseCommand
from projects.commands import replacing
from projects.errors import UserError
from projects.languages import language_code


def rows_of(batch: Sequence[Occurrence]) -> Iterator[dict[str, Any]]:
    sentences = Sentence.objects.only("word").in_bulk({each.sentence_id for each in batch})
    for each in batch:
        name = f"s{each.sentence_id}:{'-'.join(map(str, each.span))}:{each.name[1]}"
        row = {"id": name, "language": each.name[0], "tokens": sentences[each.sentence_id].tokens, "span": each.span}
        yield row | {"expression": each.name[1], "file": each.source.name}


class Command(BaseCommand):
    help = "Find the instances of the expressions in a list, and write them in the instance format."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("list", type=Path, metavar="LIST", help="one expression a line, or a sheet")
        parser.add_argument("--project", required=True, metavar="SLUG")
        parser.add_argument("--output", type=Path, metavar="FILE", help="by default, standard output")
        parser.add_argument("--max-gap", type=count, metavar="N", help="tokens between two words; by default any")
        parser.add_argument("--language", default="", help="only in sentences of this language")
        parser.add_argument("--encoding", default="")
        parser.add_argument("--save", action="store_true", help="also store the instances in the project")

    def handle(self, *args: Any, **options: Any) -> None:
        project, language = self.project(options["project"]), language_code(options["language"])
        file = InputFile(options["list"], Options(encoding=options["encoding"], language=language or project.language))
        names = [(language, form) for form in lists.read(file)]
        for warning in file.warnings():
            self.warn(warning)
        if not (sources := search.searchable(project)):
            raise UserError(f"The project {project.slug} has no texts to search.")
        total, seen = 0, set[str]()
        output = replacing(options["output"]) if options["output"] else nullcontext(sys.stdout.buffer)
        with transaction.atomic(), output as stream, self.progress() as progress:
            for source in sources:
                found = matching.occurrences(source, names, options["max_gap"], progress)
                while batch := list(islice(found, instances.BATCH)):
                    jsonl.write_objects(rows_of(batch), stream)
                    if options["save"]:
                        instances.keep(batch)
                    total += len(batch)
                    seen.update(each.name[1] for each in batch)
        self.stderr.write(f"Found {total:,} instances of {len(seen):,} of the {len(names):,} expressions.", str)
