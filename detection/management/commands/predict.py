from argparse import ArgumentParser
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any

from corpus.formats import jsonl
from corpus.formats.files import InputFile
from corpus.formats.records import find_fault
from corpus.formats.registry import format_of, read_records
from detection.mice.examples import Example
from projects.commands import Command as BaseCommand
from projects.commands import replacing

BATCH = 4_096
UNREAD = ("label", "judgments", "split")


def rows_of(file: InputFile) -> Iterator[tuple[dict[str, Any], Example]]:
    """Rows of the instance format stay as they are, whatever their labels. Other formats are converted to it."""
    if format_of(file).name != "jsonl":
        for record in read_records(file):
            for mark in record.marks:
                yield jsonl.to_row(record, mark), Example(tuple(record.tokens), mark.span, mark.expression)
            if not record.marks:
                yield {"tokens": record.tokens}, Example(tuple(record.tokens))
        return
    for number, row in jsonl.read_objects(file):
        record = jsonl.to_record(file, number, {key: value for key, value in row.items() if key.lower() not in UNREAD})
        if fault := find_fault(record):
            raise file.error(number, fault)
        own = (record.marks[0].span, record.marks[0].expression) if record.marks else ((), "")
        yield row, Example(tuple(record.tokens), *own)


class Command(BaseCommand):
    help = "Write the same rows in the same order, each with a detector's label and probability."

    def needs_database(self, arguments: list[str]) -> bool:
        return False

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("detector", type=Path, metavar="DIR")
        parser.add_argument("file", type=Path, metavar="FILE")
        parser.add_argument("--output", required=True, type=Path, metavar="FILE")

    def handle(self, *args: Any, **options: Any) -> None:
        file = InputFile(options["file"])
        total = sum(1 for _ in rows_of(file))  # a bad line is found before any time is spent on the good ones
        for warning in file.warnings():
            self.warn(warning)

        from detection.mice.detector import Detector  # loading torch takes seconds

        with replacing(options["output"]) as stream, self.progress() as progress:
            detector, rows, written = Detector.load(options["detector"]), rows_of(file), 0

            def report(stage: str, done: int, _: int) -> None:
                progress(stage, written + done, total)

            while batch := list(islice(rows, BATCH)):
                predictions = detector.predict([example for _, example in batch], report)
                for (row, _), each in zip(batch, predictions, strict=True):
                    row |= {"predicted": each.label, "probability": each.probability, "predicted_tokens": each.tokens}
                jsonl.write_objects((row for row, _ in batch), stream)
                written += len(batch)
