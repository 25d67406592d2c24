import re

from projects.errors import UserError


def language_code(text: str) -> str:
    """A BCP 47 tag in lower case, such as `sl` or `pt-br`; empty stays empty."""
    code = text.strip().lower().replace("_", "-")
    if code and not re.fullmatch(r"[a-z]{2,3}(-[a-z0-9]{1,8}){0,3}", code):
        raise UserError(f"“{text[:40]}” is not a language code. Use one such as en, de or sl.")
    return code
