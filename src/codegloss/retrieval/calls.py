"""Resolve a call to a function of the project, by names alone. When in doubt, to none."""

from collections.abc import Iterator

from codegloss.retrieval.index import Index
from codegloss.retrieval.terms import address, home_of, module_of
from codegloss.source.function import Call, Function
from codegloss.source.words import split_words

_MOST_NAMESAKES = 64
_MOST_ANCESTORS = 8


def resolve(index: Index, caller: Function, call: Call) -> int | None:
    """Return the row of the function that a call reaches."""
    for home, name in _addresses(index, caller, call):
        rows = [
            row
            for row in index.postings.rows_with(address(home, name))[:_MOST_NAMESAKES]
            if (other := index.functions[row]).short_name == name
            and other.language == caller.language
            and home in ("", home_of(other))
            and not caller.same_as(other)
            and (caller.language != "java" or _arity_fits(other, call))
        ]
        nearby = [row for row in rows if index.functions[row].path == caller.path]
        if nearby:
            return nearby[-1 if caller.language == "python" else 0]  # Python's last definition wins
        local_only = call.owner == "" and caller.language == "python"
        if not local_only and len({index.functions[row].path for row in rows}) == 1:
            return rows[0]
    return None


def _addresses(index: Index, caller: Function, call: Call) -> Iterator[tuple[str, str]]:
    """Yield the classes and modules to look in, likeliest first."""
    if call.owner == "" and caller.language == "python":
        yield module_of(caller.path), call.name
    elif call.owner is not None:
        yield from ((home, call.name) for home in _ancestry(index, call.owner or caller.owner, caller))
    if caller.language == "python" and call.name[0].isupper():
        yield call.name, "__init__"
    # A receiver of unknown type, or an import through a package: trust only a long name that the project defines once.
    if (
        len(split_words(call.name)) > 1
        and len(index.postings.rows_with(address("", call.name))) == 1
        and call.owner is None
    ):
        yield "", call.name


def _ancestry(index: Index, home: str, caller: Function) -> Iterator[str]:
    homes = [home]
    for current in homes:
        yield current
        if current == caller.owner:
            bases = caller.bases
        else:
            bases = next((index.functions[row].bases for row in index.postings.rows_with(address(current, ""))), ())
        homes += [base for base in bases if base not in homes][: _MOST_ANCESTORS - len(homes)]


def _arity_fits(function: Function, call: Call) -> bool:
    listed = function.signature.partition("(")[2]
    depth, commas = 0, 0
    for character in listed:
        depth += (character in "<(") - (character in ">)")
        commas += character == "," and depth == 0
    count = commas + bool(listed.strip(" )"))
    return call.arguments == count or ("..." in listed and call.arguments >= count - 1)
