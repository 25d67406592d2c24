"""Anki's text import: a note for each entry, with an id so that a later import updates it."""

import csv
import io
import re
from html import escape
from typing import IO

from lexicon.article import Record, Sense
from lexicon.formats.common import Edition

HEADER = "#separator:tab\n#html:true\n#columns:Front\tBack\tTags\tGUID\n#tags column:3\n#guid column:4\n"


def _html(text: str) -> str:
    """Nor can it open a comment, a sound or a formula."""
    return re.sub(r"^[#=+@-]|[\[\t]", lambda found: f"&#{ord(found[0])};", escape(text)).replace("\n", "<br>")


def _sense(record: Record, sense: Sense) -> str:
    glosses = [
        f"{_html(g.text)} <small>({g.language}{', model-written' * g.model_written})</small>"
        for g in record.glosses_of(sense)
    ]
    examples = [
        "<i>" + "".join(f"<b>{_html(text)}</b>" if marked else _html(text) for text, marked in each.pieces) + "</i>"
        for each in sense.examples
        if not each.literal
    ]
    return f"<p>{'<br>'.join(filter(None, [_html(sense.definition), *glosses, *examples]))}</p>"


def write(edition: Edition, stream: IO[bytes]) -> None:
    writer = csv.writer(text := io.StringIO(), delimiter="\t", lineterminator="\n")
    for record in edition.records:
        own = record.article
        tags = " ".join(re.sub(r"\W+", "_", each) for each in own.themes)
        writer.writerow(
            [
                _html(own.headword),
                "".join(_sense(record, each) for each in own.senses),
                tags,
                f"{edition.address}entry/{record.id}/",
            ]
        )
    stream.write((HEADER + text.getvalue()).encode())
