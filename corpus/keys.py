"""Keys for comparing and sorting text. PostgreSQL's depend on its locale, so they are computed here."""

import unicodedata


def tidy(form: str) -> str:
    return " ".join(unicodedata.normalize("NFC", form).split())


def folded(form: str) -> str:
    return tidy(form.casefold())


def plain(form: str) -> str:
    """Folded, and without diacritics."""
    return "".join(c for c in unicodedata.normalize("NFD", form.casefold()) if not unicodedata.combining(c))
