from argparse import ArgumentParser
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any

from corpus.formats import jsonl
from corpus.formats.files import InputFile
from corpus.formats.records import find_fault
from corpus.formats.registry import format_of, read_records
from detection.management.base import ModelCommand
from detection.mice import registry
from detection.mice.detector import Detector
from detection.mice.examples import Example, example_of
from detection.mice.model import TOKEN_CLASSES, Prediction
from projects.commands import replacing
from projects.progress import within

BATCH = 4_096
UNREAD = ("label", "judgments", "split")


def rows_of(file: InputFile) -> Iterator[tuple[dict[str, Any], Example]]:
    """Rows of the instance format stay as they are, whatever their labels. Other formats are converted to it."""
    if format_of(file).name != "jsonl":
        for record in read_records(file):
            for mark in record.marks:
                yield jsonl.to_row(record, mark), example_of(record, mark)
            if not record.marks:
                yield {"tokens": record.tokens}, example_of(record)
        return
    for number, row in jsonl.read_objects(file):
        record = jsonl.to_record(file, number, {key: value for key, value in row.items() if key.lower() not in UNREAD})
        if fault := find_fault(record):
            raise file.error(number, fault)
        yield row, example_of(record, *record.marks)


def added_to(example: Example, prediction: Prediction, *, finds: bool) -> dict[str, Any]:
    added = {
        "predicted": "idiomatic" if prediction.idiomatic else "literal",
        "probability": prediction.probability,
        "predicted_tokens": [TOKEN_CLASSES[number] for number in prediction.token_probabilities(example).argmax(1)],
    }
    return added | ({"predicted_spans": list(prediction.spans)} if finds else {})


class Command(ModelCommand):
    help = "Write the same rows in the same order, each with a detector's label and probability."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("detector", type=Path, metavar="DIR", help="a detector's folder or zip")
        parser.add_argument("file", type=Path, metavar="FILE")
        parser.add_argument("--output", required=True, type=Path, metavar="FILE")

    def handle(self, *args: Any, **options: Any) -> None:
        file = InputFile(options["file"])
        spanned = Counter(bool(each.span) for _, each in rows_of(file))  # finds a bad line before any time is spent
        for warning in file.warnings():
            self.warn(warning)
        with replacing(options["output"]) as stream, self.progress() as progress:
            detector, rows, written = Detector.load(options["detector"], self.runtime(options)), rows_of(file), 0
            if spanned[False] and registry.is_told(detector.model.recipe):
                self.warn(f"{spanned[False]:,} rows have no span, which this detector needs. For those, use a tagger.")
            finds = registry.MODELS[detector.model.recipe.model].finds
            while batch := list(islice(rows, BATCH)):
                report = within(progress, written, len(batch), spanned.total())
                predictions = detector.predict([example for _, example in batch], report)
                pairs = zip(batch, predictions, strict=True)
                jsonl.write_objects((row | added_to(own, each, finds=finds) for (row, own), each in pairs), stream)
                written += len(batch)
