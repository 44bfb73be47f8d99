"""Find the one function that `FILE::NAME` or `FILE:LINE` means."""

import os
import re
from collections.abc import Sequence
from difflib import SequenceMatcher

from codegloss.errors import FileError
from codegloss.source.function import Function
from codegloss.source.parsing import functions_in
from codegloss.source.reading import read_source

_TARGET = re.compile(r"(?s)(?P<path>.*?)(?:::(?P<name>[^:/\\]*)|:(?P<line>[0-9]{1,9}))?")
_MOST_CANDIDATES = 15


def locate(target: str) -> Function:
    """NAME may leave out the enclosing classes. LINE may be any line of the function."""
    parts = _TARGET.fullmatch(target)
    assert parts
    path, name, line = parts.groups()
    if not os.path.lexists(path):
        raise FileError(path, "No such file; name a function as FILE::NAME or FILE:LINE")
    functions = functions_in(read_source(path))
    if not functions:
        raise FileError(path, "has no functions")
    found = _at_line(functions, int(line)) if line else _named(functions, name) if name else functions
    if len(found) == 1:
        return found[0]
    if found:
        raise FileError(path, f"choose one, as FILE::NAME or FILE:LINE: {_listed(found)}")
    if line:
        nearest = sorted(functions, key=lambda function: abs(function.line - int(line)))
        raise FileError(path, f"no function at line {line}; the nearest are {_listed(nearest)}")
    alike = sorted(functions, key=lambda function: -_likeness(name, function))
    raise FileError(path, f"no function named {name}; it has {_listed(alike)}")


def _named(functions: Sequence[Function], name: str) -> list[Function]:
    exact = [function for function in functions if function.name == name]
    found = exact or [function for function in functions if function.name.endswith(f".{name}")]
    return [function for function in found if not function.is_overload_stub] or found


def _at_line(functions: Sequence[Function], line: int) -> list[Function]:
    """Return the functions named on a line, or else the innermost one around it."""
    around = [each for each in functions if each.start.line <= line <= each.position(len(each.code)).line]
    return [function for function in around if function.line == line] or around[-1:]


def _likeness(name: str, function: Function) -> float:
    return max(SequenceMatcher(None, name, own).ratio() for own in (function.name, function.short_name))


def _listed(functions: Sequence[Function]) -> str:
    def label(function: Function) -> str:
        is_overloaded = sum(other.name == function.name for other in functions) > 1
        types = ", ".join(each.annotation or each.name for each in function.parameters)
        return f"{function.name}({types})" if is_overloaded else function.name

    shown = ", ".join(f"{label(function)} (line {function.line})" for function in functions[:_MOST_CANDIDATES])
    return shown + (f" and {more} more" if (more := len(functions) - _MOST_CANDIDATES) > 0 else "")
