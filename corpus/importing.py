"""Writes a file's sentences and instances under a hidden source, a chunk at a time."""

import hashlib
import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from corpus import expressions
from corpus.formats.lemmas import lemmatise
from corpus.formats.records import Mark, Record
from corpus.models import Document, Instance, Sentence, Source
from projects.bulk import copy_rows, reserve_ids
from projects.models import Project

CHUNK_TOKENS = 60_000


@dataclass(frozen=True, slots=True)
class Stored:
    """An instance that has just been written, and the labels that came with it."""

    instance_id: int
    expression_id: int
    mark: Mark


def checksum(blocks: Iterable[bytes]) -> str:
    digest = hashlib.sha256()
    for block in blocks:
        digest.update(block)
    return digest.hexdigest()


def earlier_import(project: Project, sha256: str, sheet: str = "") -> Source | None:
    return Source.objects.ready().filter(project=project, sha256=sha256, sheet=sheet).first()


def chunks(records: Iterable[Record]) -> Iterator[list[Record]]:
    chunk: list[Record] = []
    size = 0
    for record in records:
        chunk.append(record)
        size += len(record.tokens) + 5
        if size >= CHUNK_TOKENS:
            yield chunk
            chunk, size = [], 0
    if chunk:
        yield chunk


def _documents(source: Source, records: Sequence[Record]) -> list[int | None]:
    """Each record's document. The first may go on from the chunk before."""
    opening = [record.document for record in records if record.document]
    ids = reserve_ids(Document, len(opening))
    current = source.sentences.values_list("document", flat=True).last()
    copy_rows(Document, "id source_id meta", zip(ids, [source.pk] * len(ids), map(json.dumps, opening), strict=True))
    fresh, documents = iter(ids), []
    for record in records:
        if record.document is not None:
            current = next(fresh) if record.document else None
        documents.append(current)
    return documents


def write_chunk(source: Source, records: Sequence[Record], language: str) -> list[Stored]:
    """Call it inside a transaction. The source's counts are its checkpoint, and change with the rows."""
    ids = reserve_ids(Sentence, len(records))
    rows = []
    found: list[tuple[int, expressions.Name, Mark]] = []
    for pk, document, record in zip(ids, _documents(source, records), records, strict=True):
        code = record.language or language
        lemmas = record.lemmas or lemmatise(record.tokens, code)
        columns = map("\t".join, (record.tokens, lemmas, record.tags, record.upos))
        rows.append((pk, source.pk, document, code, *columns, _array(record.glued), record.original))
        for mark in record.marks:
            found.append((pk, (code, mark.expression or expressions.form_of(lemmas[i] for i in mark.span)), mark))
    copy_rows(Sentence, "id source_id document_id language word lemma tag upos glued original", rows)

    expression_ids = expressions.ensure(source, (name for _, name, _ in found))
    stored, instances = [], []
    for pk, (sentence, name, mark) in zip(reserve_ids(Instance, len(found)), found, strict=True):
        stored.append(Stored(pk, expression_ids[name], mark))
        own = (_array(mark.span), mark.key, mark.split, json.dumps(mark.meta))
        instances.append((pk, source.pk, sentence, expression_ids[name], *own))
    copy_rows(Instance, "id source_id sentence_id expression_id span key split meta", instances)

    present = {"tag": any(record.tags for record in records), "upos": any(record.upos for record in records)}
    source.attributes = sorted({*source.attributes, *(name for name, there in present.items() if there)})
    source.languages = sorted({*source.languages, *(record.language or language for record in records)})
    source.sentence_count += len(records)
    source.token_count += sum(len(record.tokens) for record in records)
    source.instance_count += len(found)
    source.judgment_count += sum(len(mark.judgments) for _, _, mark in found)
    counts = ["sentence_count", "token_count", "instance_count", "judgment_count"]
    source.save(update_fields=["attributes", "languages", *counts])
    return stored


def write_expressions(source: Source, forms: Sequence[str], language: str) -> None:
    """Call it inside a transaction."""
    for start in range(0, len(forms), 5_000):
        expressions.ensure(source, ((language, form) for form in forms[start : start + 5_000]))
    source.languages = [language]


def _array(numbers: Iterable[int]) -> str:
    return "{" + ",".join(map(str, numbers)) + "}"
