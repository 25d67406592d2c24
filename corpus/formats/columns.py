"""What each column of a file holds: proposed by its reader, and open to correction."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from corpus.formats.files import InputFile
from corpus.formats.tables import heading


@dataclass(frozen=True)
class Column:
    name: str
    """Its heading, or else its number from 1."""
    sample: str
    role: str


def named_in(file: InputFile) -> list[str]:
    """The headings that the columns option mentions."""
    names = (heading(part.rpartition("=")[0]) for part in file.options.columns.split(","))
    return [name for name in names if name and not name.isdecimal()]


def corrected(
    file: InputFile, columns: Sequence[Column], roles: Collection[str], *, shared: Collection[str], unused: str
) -> list[Column]:
    """Apply the columns option: `Verb=hit, 3=right`, or every role in order, as in `word,lemma,tag`.

    A role outside `shared` belongs to one column, so the column proposed for it falls back on `unused`.
    """
    given: dict[int, str] = {}
    headings = [heading(column.name) for column in columns]
    for position, part in enumerate(file.options.columns.split(",") if file.options.columns.strip() else []):
        name, _, role = map(heading, part.rpartition("="))
        if name in roles and role not in roles:
            name, role = role, name
        if role not in roles:
            raise file.error(None, f"“{role}” is not something that a column can hold. Use: {', '.join(roles)}")
        index = int(name[:9]) - 1 if name.isdecimal() else headings.index(name) if name in headings else -1
        index = index if name else position
        if not 0 <= index < len(columns):
            known = ", ".join(column.name for column in columns)
            raise file.error(None, f"there is no column “{name or position + 1}”. The columns are: {known}")
        given[index] = role
    single = [role for role in given.values() if role not in shared]
    if twice := [role for role in single if single.count(role) > 1]:
        raise file.error(None, f"only one column can hold the {twice[0]}")
    return [
        Column(each.name, each.sample, given.get(index) or (unused if each.role in single else each.role))
        for index, each in enumerate(columns)
    ]
