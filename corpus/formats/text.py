"""Plain text, split and lemmatised by simplemma or tagged by a spaCy pipeline."""

import re
from collections.abc import Iterator
from importlib.metadata import entry_points
from itertools import pairwise

import simplemma

from corpus.formats.files import InputFile
from corpus.formats.lemmas import dictionary_for
from corpus.formats.records import MAX_TOKENS, Record
from corpus.formats.tokens import tokenise

PARAGRAPH = 100_000
"""Characters, after which running text is broken at the next line that ends a sentence."""
_FINAL = re.compile(r"[.!?…。！？؟।][\"'”’“»«)\]]*\s*$")
_OTHER_KIND = re.compile(r"\s*(<[?!a-zA-Z]|%PDF|\{\\rtf|[\[{]\s*($|[\"\[{]))")
_CONTROL = re.compile(r"[\x01-\x08\x0e-\x19]")


def recognise(file: InputFile) -> bool:
    start = "\n".join(file.head).strip()
    return not _OTHER_KIND.match(start[:200].partition("\n")[0]) and len(_CONTROL.findall(start)) <= len(start) // 200


def installed_pipelines() -> list[str]:
    """Found without importing spaCy, which would bring torch into the web process."""
    return sorted(entry_points(group="spacy_models").names)


def _is_wrapped(file: InputFile) -> bool:
    """Whether line ends fall inside sentences, as opposed to between them."""
    inner = [line for line, following in pairwise(file.head) if line.strip() and following.strip()]
    punctuated = any(re.search(r"[.!?…](\s|$)", line) for line in file.head)
    return punctuated and 2 * sum(not _FINAL.search(line) for line in inner) > len(inner)


def _paragraphs(file: InputFile, *, wrapped: bool) -> Iterator[tuple[str, int]]:
    lines: list[str] = []
    first = size = 0
    for number, line in file.lines():
        if line.strip():
            first, size = first if lines else number, size + len(line)
            lines.append(line)
        full = size > PARAGRAPH and (size > 2 * PARAGRAPH or _FINAL.search(line[-20:]))
        if lines and (not wrapped or not line.strip() or full):
            yield " ".join(lines), first
            lines, size = [], 0
    if lines:
        yield " ".join(lines), first


def _within_limit(file: InputFile, record: Record) -> Iterator[Record]:
    if len(record.tokens) <= MAX_TOKENS:
        yield record
        return
    file.notes[f"{{n}} sentences were split at {MAX_TOKENS:,} tokens."] += 1
    glued = set(record.glued)
    for start in range(0, len(record.tokens), MAX_TOKENS):
        part = slice(start, start + MAX_TOKENS)
        columns = {name: getattr(record, name)[part] for name in ("tokens", "lemmas", "tags", "upos")}
        yield Record(record.line, glued=[n for n in range(MAX_TOKENS) if start + n in glued], **columns)


def _split(file: InputFile, *, by_line: bool) -> Iterator[Record]:
    language = dictionary_for(file.options.language) or None
    for paragraph, line in _paragraphs(file, wrapped=not by_line and _is_wrapped(file)):
        for sentence in [paragraph] if by_line else simplemma.split_sentences(paragraph, language):
            tokens = tokenise(sentence)
            yield Record(line, tokens.words, glued=tokens.glued)


def _tagged(file: InputFile, *, by_line: bool) -> Iterator[Record]:
    try:
        import spacy  # an extra

        pipeline = spacy.load(file.options.spacy, exclude=["ner"])
    except ImportError as error:
        raise file.error(None, "spaCy is not installed. Install it with: pip install 'idiomine[spacy]'") from error
    except (OSError, ValueError) as error:
        advice = f"Install it with: python -m spacy download {file.options.spacy}"
        raise file.error(None, f"the spaCy pipeline “{file.options.spacy}” cannot be loaded. {advice}") from error
    if not {"parser", "senter", "sentencizer"} & set(pipeline.pipe_names):
        pipeline.add_pipe("sentencizer")
    language = dictionary_for(file.options.language) or None
    texts = (
        (" ".join(piece.split()), line)
        for paragraph, line in _paragraphs(file, wrapped=not by_line and _is_wrapped(file))
        for piece in ([paragraph] if len(paragraph) < PARAGRAPH else simplemma.split_sentences(paragraph, language))
    )
    pipeline.max_length = max(pipeline.max_length, 100 * PARAGRAPH)
    for document, line in pipeline.pipe(texts, as_tuples=True, batch_size=32):
        for sentence in [document[:]] if by_line else document.sents:
            words = [word.text for word in sentence]
            lemmas, tags, upos = ([getattr(word, name) for word in sentence] for name in ("lemma_", "tag_", "pos_"))
            yield Record(
                line,
                words,
                lemmas=[lemma or word for lemma, word in zip(lemmas, words, strict=True)] if any(lemmas) else (),
                tags=tags if any(tags) else (),
                upos=upos if any(upos) else (),
                glued=[index for index, word in enumerate(sentence[:-1]) if not word.whitespace_],
            )


def read(file: InputFile, *, by_line: bool = False) -> Iterator[Record]:
    for record in (_tagged if file.options.spacy else _split)(file, by_line=by_line):
        yield from _within_limit(file, record)


def read_lines(file: InputFile) -> Iterator[Record]:
    return read(file, by_line=True)
