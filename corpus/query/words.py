"""Turns what a user types, plain words or CQL, into CQL."""

import re
import unicodedata
from collections.abc import Sequence

from corpus.formats.lemmas import lemmatise
from corpus.formats.tokens import tokenise
from corpus.query.syntax import MAX_LENGTH, QueryError, quote


def as_cql(typed: str, languages: Sequence[str]) -> str:
    """Each plain word matches by form or by lemma, whatever its case, and `*` is any word."""
    text = unicodedata.normalize("NFC", typed).strip()
    if not text:
        raise QueryError("Type some words, or a CQL query")
    if len(text) > MAX_LENGTH or re.search(r'[\["“]|^[(<]', text):
        return text
    tokens = []
    for word in tokenise(text).words:
        lemmas = dict.fromkeys([word.lower(), *(lemmatise([word], language)[0].lower() for language in languages)])
        tests = [f"lc=={quote(word.lower())}", *(f"lemma_lc=={quote(lemma)}" for lemma in lemmas)]
        tokens.append("[]" if word == "*" else f"[{' | '.join(tests)}]")
    return " ".join(tokens)
