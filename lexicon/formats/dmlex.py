"""DMLex 1.0 in JSON, with its crosslingual and linking modules.

What it has no place for travels as labels that the file declares: the status, the themes, which examples are literal,
and which explanations are model-written.
"""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from typing import IO, Any

from corpus.formats.files import InputFile
from corpus.keys import tidy
from lexicon.article import Article, Example, Gloss, Range, Record, Sense, new_id, slots
from lexicon.formats.common import Edition, entry_id, imported_source, status_of
from projects.errors import UserError
from projects.languages import language_code

STATUS, THEME, MODEL, LITERAL = "status:", "theme:", "model-written-explanation:", "literal"
UNREAD = ("pronunciations", "etymologies", "partsOfSpeech", "exampleTranslations")


def _object(**members: Any) -> dict[str, Any]:
    """The schema refuses empty strings."""
    values = {name: list(value) if isinstance(value, tuple | Iterator) else value for name, value in members.items()}
    return {name: value for name, value in values.items() if value}


def _markers(marks: Iterable[Range]) -> list[dict[str, int]]:
    return [{"startIndex": start, "endIndex": end} for start, end in marks]


def _sense(record: Record, sense: Sense) -> dict[str, Any]:
    glosses = record.glosses_of(sense)
    return _object(
        id=sense.id,
        labels=[*sense.labels, *sorted({MODEL + each.language for each in glosses if each.model_written})],
        definitions=[{"text": sense.definition}] * bool(sense.definition),
        examples=(
            _object(
                text=e.text, headwordMarkers=_markers(e.marks), sourceIdentity=e.source, labels=[LITERAL] * e.literal
            )
            for e in sense.examples
        ),
        headwordExplanations=({"langCode": each.language, "text": each.text} for each in glosses),
        headwordTranslations=({"langCode": code, "text": text} for code, text in sense.equivalents),
    )


def _entry(record: Record, homograph: int) -> dict[str, Any]:
    own = record.article
    return _object(
        id=record.id,
        headword=own.headword,
        homographNumber=str(homograph or ""),
        placeholderMarkers=_markers(slots(own.headword, own.language)),
        labels=[STATUS + own.status, *(THEME + each for each in own.themes)],
        inflectedForms=({"tag": "variant", "text": each} for each in own.variants),
        senses=(_sense(record, each) for each in own.senses),
    )


def write(edition: Edition, stream: IO[bytes]) -> None:
    if len(edition.languages) > 1:
        raise UserError(f"A DMLex file has one headword language. Choose one of: {', '.join(edition.languages)}.")
    language, twins = next(iter(edition.languages), "") or "und", dict[str, list[str]]()
    for each in edition.records:
        twins.setdefault(each.article.headword, []).append(each.id)
    entries = [
        _entry(r, len(own) > 1 and own.index(r.id) + 1) for r in edition.records for own in [twins[r.article.headword]]
    ]
    parts = [
        part for entry in entries for sense in entry["senses"] for part in (entry, sense, *sense.get("examples", ()))
    ]
    document = _object(
        title=edition.title,
        langCode=language,
        translationLanguages=edition.target_languages or [language],
        entries=entries,
        labelTags=({"tag": each} for each in sorted({label for part in parts for label in part.get("labels", ())})),
        inflectedFormTags=[{"tag": "variant", "description": "Another form of the idiom"}],
        sourceIdentityTags=(
            {"tag": each} for each in sorted({part.get("sourceIdentity", "") for part in parts} - {""})
        ),
        relationTypes=[{"type": "related", "scopeRestriction": "sameResource"}],
        relations=(
            {"type": "related", "members": [{"ref": each.id}, {"ref": other}]}
            for each in edition.records
            for other in each.article.related
        ),
    )
    stream.write(f"{json.dumps(document, ensure_ascii=False, indent=1)}\n".encode())


def recognise(document: Any) -> bool:
    return isinstance(document, dict) and ("langCode" in document or isinstance(document.get("senses"), list))


def _labels(part: Mapping[str, Any], prefix: str = "") -> tuple[str, ...]:
    """Those with the prefix, or those with none of ours."""
    if not isinstance(given := part.get("labels", []), list):
        raise TypeError
    own = (
        each for each in given if (each.startswith(prefix) if prefix else not each.startswith((STATUS, THEME, MODEL)))
    )
    return tuple(dict.fromkeys(filter(None, (tidy(each.removeprefix(prefix)) for each in own))))


def _example(given: Mapping[str, Any]) -> Example:
    marks = sorted((int(each["startIndex"]), int(each["endIndex"])) for each in given.get("headwordMarkers", ()))
    edges = [0, *(edge for mark in marks for edge in mark), len(given["text"])]
    if edges != sorted(edges) or not given["text"].strip():
        raise ValueError("an example is empty, or its markers overlap or lie outside it")
    return Example(
        given["text"], tuple(marks), LITERAL in _labels(given), **imported_source(tidy(given.get("sourceIdentity", "")))
    )


def _record(entry: Mapping[str, Any], language: str, target: str, related: Iterable[str]) -> Record:
    def text_of(given: Mapping[str, Any]) -> tuple[str, str]:
        if not (code := language_code(given.get("langCode", target))) or not given["text"].strip():
            raise ValueError("a translation or an explanation lacks its text or its “langCode”")
        return code, given["text"].strip()

    senses, glosses = dict[str, Sense](), list[Gloss]()
    for given in entry.get("senses") or [{}]:
        is_ours = re.fullmatch(r"[0-9a-f]{12}", own_id := given.get("id", "")) and own_id not in senses
        sense = Sense(
            "\n".join(each["text"].strip() for each in given.get("definitions", ()))
            or tidy(given.get("indicator", "")),
            tuple(dict.fromkeys(_labels(entry) + _labels(given))),
            tuple(map(text_of, given.get("headwordTranslations", ()))),
            tuple(map(_example, given.get("examples", ()))),
            own_id if is_ours else new_id(),
        )
        senses[sense.id], by_model = sense, _labels(given, MODEL)
        glosses += [
            Gloss(sense.id, code, text, code in by_model)
            for code, text in map(text_of, given.get("headwordExplanations", ()))
        ]
    status = status_of(next(iter(_labels(entry, STATUS)), ""))
    variants = tuple(dict.fromkeys(tidy(each["text"]) for each in entry.get("inflectedForms", ())))
    article = Article(
        tidy(entry["headword"]),
        language,
        status,
        variants,
        _labels(entry, THEME),
        tuple(related),
        tuple(senses.values()),
    )
    if fault := article.fault():
        raise ValueError(fault)
    return Record(entry_id(entry.get("id", "")), article, tuple(glosses))


def read(file: InputFile, document: Mapping[str, Any], language: str) -> list[Record]:
    """A whole resource, or a single entry. Every relation between entries is read as “related”."""
    records, place = list[Record](), "the file"
    try:
        language = language_code(document.get("langCode", "").removeprefix("und")) or language
        targets, related = document.get("translationLanguages", []), dict[str, dict[str, None]]()
        for first, *others in ([each["ref"] for each in own["members"]] for own in document.get("relations", ())):
            related.setdefault(first, {}).update(dict.fromkeys(map(entry_id, others)))
        for number, entry in enumerate([document] if "headword" in document else document.get("entries", ()), 1):
            place = f"entry {number}"
            records.append(
                _record(entry, language, targets[0] if len(targets) == 1 else "", related.get(entry.get("id"), ()))
            )
    except (ValueError, OverflowError, UserError) as error:
        raise file.error(None, f"{place}: {error}") from error
    except KeyError as error:
        raise file.error(None, f"{place}: “{error.args[0]}” is missing") from error
    except (TypeError, AttributeError) as error:
        raise file.error(None, f"{place}: a value is not of the type that DMLex gives it") from error
    text = json.dumps(document.get("entries", document))
    file.notes.update(f"“{name}” were not read." for name in UNREAD if f'"{name}":' in text)
    return records
