"""Compare what a comment lists with what the function takes, gives and raises."""

import re
from difflib import SequenceMatcher
from typing import NamedTuple

from codegloss.comments.doc import Doc, Entry
from codegloss.source.function import Function
from codegloss.source.words import split_words

_NO_VALUE = re.compile(r"(?:\w+\.)?(?:None|NoReturn|Never|void)?")
_ITERATOR = re.compile(r"(?:[\w.]+\.)?(?:Async)?(?:Generator|Iterator|Iterable)\[(.*)\]")
_RECEIVERS = {"self", "cls"}  # a function may take one outside a class
_ALIKE = 0.7  # the share of two names that must match for one to pass as a respelling of the other
_TYPO = 0.85


class Item(NamedTuple):
    """Something that a complete comment describes."""

    kind: str
    name: str = ""
    type: str = ""


class Drift(NamedTuple):
    """How a comment's list of parameters differs from the signature."""

    missing: list[Item]
    extra: list[Entry]
    renamed: list[tuple[Entry, Item]]


def items_of(function: Function) -> list[Item]:
    items = parameters_of(function)
    if function.yields:
        iterator = _ITERATOR.fullmatch(function.return_type.strip("\"'"))
        yielded, _, returned, *_ = [*(_type_arguments(iterator[1]) if iterator else [function.return_type]), "", ""]
        items += [Item("returns", type=returned)] * function.returns + [Item("yields", type=yielded)]
    elif gives_value(function):
        items.append(Item("returns", type=function.return_type))
    return items + [Item("raises", name) for name in function.raises]


def parameters_of(function: Function) -> list[Item]:
    types = function.type_parameters if function.language == "java" else ()
    generic = [Item("param", f"<{name}>") for name in types]
    return generic + [Item("param", parameter.name, parameter.annotation) for parameter in function.parameters]


def gives_value(function: Function) -> bool:
    """Trust a declared type over the body, which an abstract method lacks."""
    if function.kind == "constructor":
        return False
    return not _NO_VALUE.fullmatch(function.return_type.strip("\"'")) if function.return_type else function.returns


def inherits_text(function: Function) -> bool:
    """Javadoc fills in whatever an overriding method's comment leaves out."""
    return function.language == "java" and (
        "Override" in function.decorators or "{@inheritDoc}" in (function.doc or "")
    )


def is_variadic(function: Function) -> bool:
    return any(parameter.name.startswith("*") for parameter in function.parameters)


def bare(name: str) -> str:
    """Return the parameter that an entry is about: `*args` and `args`, `options.size` and `options` are one."""
    return name.lstrip("*").partition(".")[0]


def drift_of(function: Function, doc: Doc, extra_stays: bool = True) -> Drift:
    types = {field.name: field.text for field in doc.types}
    entries = [entry._replace(type=entry.type or types.get(entry.name, "")) for entry in doc.of_kind("param")]
    parameters = parameters_of(function)
    taken, listed = {bare(item.name) for item in parameters} | _RECEIVERS, {bare(entry.name) for entry in entries}
    missing = [item for item in parameters if bare(item.name) not in listed | _RECEIVERS]
    extra = [entry for entry in entries if bare(entry.name) not in taken]
    renamed = _renames(function, entries, missing, extra) if missing and extra else []
    for entry, item in renamed:
        extra.remove(entry)
        missing.remove(item)
    # Unused parameters need no words, and named keys stand for the `**kwargs` that takes them.
    wanted = [item for item in missing if not item.name.startswith(("_", "*") if extra and extra_stays else "_")]
    return Drift(wanted, extra, renamed)


def _renames(
    function: Function, entries: list[Entry], missing: list[Item], extra: list[Entry]
) -> list[tuple[Entry, Item]]:
    """Pair entries with parameters that are spelled alike, or that stand in the same place."""
    scored = []
    for entry in extra:
        for item in missing:
            if _could_be(function, entry, item):
                likeness = _likeness(bare(entry.name), bare(item.name))
                in_place = _in_same_place(function, entries, entry, item)
                # A key of **kwargs may well resemble a parameter, as `line_width` does `width`.
                if in_place or likeness >= (_TYPO if is_variadic(function) else _ALIKE):
                    scored.append((-likeness - in_place * (1 - _ALIKE), entry, item))
    pairs: list[tuple[Entry, Item]] = []
    for _, entry, item in sorted(scored):
        if all(entry != paired and item != taken for paired, taken in pairs):
            pairs.append((entry, item))
    return pairs


def _likeness(old: str, new: str) -> float:
    """Score two spellings from 0 to 1. An abbreviation (`msg`, `message`) or a name with a word more passes too."""
    short, long = sorted((old.lower(), new.lower()), key=len)
    letters = iter(long)
    abbreviates = len(short) > 2 and short[0] == long[0] and all(letter in letters for letter in short)
    is_part = len(short) > 2 and any(set(split_words(a)) <= set(split_words(b)) for a, b in ((old, new), (new, old)))
    return max(SequenceMatcher(None, short, long).ratio(), _ALIKE * (abbreviates or is_part))


def _could_be(function: Function, entry: Entry, item: Item) -> bool:
    is_key = is_variadic(function) and (
        entry.keyword or re.search(rf"[\"']{re.escape(entry.name)}[\"']", function.code)
    )
    same_sort = all(entry.name.count(mark) == item.name.count(mark) for mark in "*<.")
    is_prose = entry.name.lower() in ("the", "an")  # `@param the size`: its author left out the name
    return same_sort and not is_key and not is_prose


def _in_same_place(function: Function, entries: list[Entry], entry: Entry, item: Item) -> bool:
    generic = item.name.startswith("<")
    listed = [bare(other.name) for other in entries if other.name.startswith("<") == generic]
    taken = [bare(other.name) for other in parameters_of(function) if other.name.startswith("<") == generic]
    old_types, new_types = (set(re.findall(r"\w+", text.lower())) for text in (entry.type, item.type))
    if old_types and new_types and not old_types & new_types:
        return False
    if any(parameter.name.startswith("**") and bare(parameter.name) not in listed for parameter in function.parameters):
        taken.pop()
        if not set(listed[listed.index(bare(entry.name)) :]) & set(taken):
            return False  # keys of `**kwargs` are listed last
    return any(
        (bare(entry.name), bare(item.name)) in zip(listed[old:old_end], taken[new:new_end], strict=True)
        for tag, old, old_end, new, new_end in SequenceMatcher(None, listed, taken).get_opcodes()
        if tag == "replace" and old_end - old == new_end - new
    )


def _type_arguments(listed: str) -> list[str]:
    arguments, depth = [""], 0
    for char in listed:
        depth += (char in "[(") - (char in "])")
        if char == "," and not depth:
            arguments.append("")
        else:
            arguments[-1] += char
    return [argument.strip() for argument in arguments]
