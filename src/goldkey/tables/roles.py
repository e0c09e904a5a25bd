"""Which column of a table has which role.

An option decides; else a known name; else the only candidate. Otherwise goldkey asks.
"""

import re
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass

from goldkey.errors import listed, option, quoted
from goldkey.tables.names import NOT_TEXT_COLUMNS, TEXT_COLUMN_TIERS, Like, are_repeated, column_key
from goldkey.tables.table import Table

ColumnTest = Callable[[Table, str], bool]

_LETTER = re.compile(r"[^\W\d_]")
_FILE_OR_URL = re.compile(
    r"(?i)(?:file:|https?://|[a-z]:\\|\.{0,2}/)\S+|\S+\.(?:txt|pdf|html?|xml|md)"
)


@dataclass(frozen=True)
class Role:
    """A part that one column plays.

    Attributes:
        option: The parameter that names the column, such as `text_column`.
        names: Tiers of known names, the best first: listed as `column_key` spells them, or `Like`.
        fits: What must hold of the column however it was chosen, or it is an error.
        candidate: Which columns could serve with no known name. With None, none can.
            Among columns with known names, those that pass come first.
        content: What the column holds, for messages: "texts".
        required: Whether a table with no such column is an error.
    """

    option: str
    names: Sequence[Collection[str] | Like] = ()
    fits: ColumnTest | None = None
    candidate: ColumnTest | None = None
    content: str = "values"
    required: bool = True

    def knows(self, name: str) -> bool:
        return any(column_key(name) in tier for tier in self.names)


def assign(
    table: Table,
    roles: Sequence[Role],
    given: Mapping[str, str | None] | None = None,
    taken: Iterable[str | None] = (),
) -> dict[str, str]:
    """The column of each role that has one, by the role's option. Earlier roles choose first.

    `given` holds the columns that the user named, by option. Those in `taken` have other roles.
    """
    named = ((role.option, (given or {}).get(role.option)) for role in roles)
    chosen = {key: table.column(name, key) for key, name in named if name is not None}
    used = {*taken, *chosen.values()}
    for find in (_by_name, _only_candidate):
        for role in (role for role in roles if role.option not in chosen):
            free = [column for column in table.columns if column not in used]
            if found := table.only(find(table, role, free), role.option):
                chosen[role.option] = found
                used.add(found)
            elif find is _only_candidate and role.required:
                like = f" (a name like {listed(_listed_names(role)[:1])})" * bool(role.names)
                problem = f" has no column of {role.content}{like} among {listed(table.columns)}"
                raise table.ask_column(problem, f"add one, or name it with {option(role.option)}")
    for role in roles:
        if (column := chosen.get(role.option)) and role.fits and not role.fits(table, column):
            test = role.candidate or role.fits
            others = listed(c for c in table.columns if c not in used and test(table, c))
            remedy = (
                f"give {option(role.option)} one of {others}" if others else "add one that does"
            )
            raise table.ask_column(f": column {quoted(column)} holds no {role.content}", remedy)
    return chosen


def known_names(roles: Iterable[Role], given: Iterable[str | None] = ()) -> set[str]:
    """The names by which to know a header: the roles' own, and those that the user gave."""
    # An unnamed column goes by its number, which a cell may equal by chance.
    typed = (column_key(name) for name in given if name and not name.isdecimal())
    return {name for role in roles for name in _listed_names(role)}.union(typed)


def _listed_names(role: Role) -> list[str]:
    return [name for tier in role.names if not isinstance(tier, Like) for name in tier]


def first_named(table: Table, names: Iterable[str]) -> str | None:
    """For a column that a format fixes, and no option names: the one with the best name."""
    return next((column for name in names for column in table.columns_named([name])), None)


def holds_words(table: Table, column: str) -> bool:
    return not table.is_numeric(column) and not table.is_marks(column)


def holds_texts(table: Table, column: str) -> bool:
    """Numbers and dates are never texts, and nor are the names of the files that hold them."""
    sample = table.sample(column)
    texts = (cell for cell in sample if _LETTER.search(cell) and not _FILE_OR_URL.fullmatch(cell))
    return (any(texts) or not sample) and not table.is_numeric(column)


def _may_hold_texts(table: Table, column: str) -> bool:
    """Single words that repeat are classes."""
    cells = table.sample(column)
    are_classes = are_repeated(cells) and all(map(str.isalpha, cells))
    is_other = are_classes or table.is_marks(column) or column_key(column) in NOT_TEXT_COLUMNS
    return holds_texts(table, column) and not is_other


TEXT = Role("text_column", TEXT_COLUMN_TIERS, holds_texts, _may_hold_texts, "texts")


def _by_name(table: Table, role: Role, free: Sequence[str]) -> list[str]:
    tiers = [[c for c in table.columns_named(tier) if c in free] for tier in role.names]
    test = role.candidate or role.fits
    if test and sum(map(len, tiers)) > 1:
        tiers = [[column for column in tier if test(table, column)] for tier in tiers] + tiers
    return next(filter(None, tiers), [])


def _only_candidate(table: Table, role: Role, free: Sequence[str]) -> list[str]:
    """The row labels that pandas and R save serve only where nothing else does."""
    found = [column for column in free if role.candidate and role.candidate(table, column)]
    return [column for column in found if column != table.index_column] or found
