"""Examples from a user's files."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from corpus.formats.files import InputFile
from corpus.formats.registry import read_records
from detection.mice.examples import Example, examples_in

SPLITS = ("train", "dev", "test")


def _named_split(file: InputFile) -> str:
    return name if (name := file.name.casefold().partition(".")[0]) in SPLITS else ""


def read_examples(files: Sequence[InputFile], *, model_labels: bool = False) -> Iterator[Example]:
    """Those that have a label. Beside a file named `train`, as in PARSEME, files named `dev` and `test` are just that.

    Labels that an export marks as a model's are left out, unless asked for.
    """
    by_name = any(_named_split(file) == "train" for file in files)
    for file in files:
        for record in read_records(file):
            if not model_labels and any(mark.by_model for mark in record.marks):
                file.notes["{n} rows were left out, because their labels are a model's."] += 1
                continue
            for each in examples_in([record]):
                if each.idiomatic is not None:
                    split = each.split or (_named_split(file) if by_name else "")
                    yield replace(each, split=split, language=each.language or file.options.language)
