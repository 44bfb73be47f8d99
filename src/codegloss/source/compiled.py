"""A `.pyc` file to Function records. Their `code` is only the names and strings that the bytecode uses."""

import inspect
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from codegloss.errors import FileError
from codegloss.source.function import Function
from codegloss.source.marshalled import Code, unmarshal
from codegloss.source.reading import check_size, read_bytes

_HAS_DOCSTRING = 0x4000000  # a flag since Python 3.14
# A file can refer to one large constant many times over, so each function takes only so much.
_MOST_ITEMS, _MOST_CHARACTERS, _LONGEST_TEXT = 200, 100, 2000


class CompiledFile(NamedTuple):
    python: str  # the version that wrote it
    functions: list[Function]
    bytecodes: list[bytes]


def is_compiled(path: str | Path) -> bool:
    return Path(path).suffix.lower() == ".pyc"


def read_compiled(path: str | Path) -> CompiledFile:
    check_size(raw := read_bytes(path), str(path))
    try:
        version, module = unmarshal(raw)
    except ValueError as error:
        raise FileError(path, str(error)) from error
    found = sorted(_definitions(module), key=lambda each: each[0].line)
    functions = [_function(str(path), version, *each) for each in found]
    return CompiledFile("{}.{}".format(*version), functions, [code.bytecode for code, _, _ in found])


def _definitions(module: Code) -> Iterator[tuple[Code, str, str]]:
    """Yield each function with its qualified name and its class."""
    stack, seen = [(module, "", "")], set()
    while stack:
        outer, prefix, owner = stack.pop()
        if id(outer.constants) in seen:
            continue
        seen.add(id(outer.constants))
        for code in (each for each in outer.constants if isinstance(each, Code) and id(each) not in seen):
            seen.add(id(code))
            name, prefix = code.name[:_MOST_CHARACTERS], prefix[-_LONGEST_TEXT:]
            # Lambdas, comprehensions, and what the compiler makes of annotations and type aliases.
            if name.startswith("<") or name == "__annotate__" or code.variables[:1] == (".format",):
                stack.append((code, prefix, owner))
            elif code.flags & inspect.CO_NEWLOCALS:
                yield code, prefix + name, owner
                stack.append((code, f"{prefix}{name}.", ""))
            else:
                stack.append((code, f"{prefix}{name}.", name))


def _function(path: str, version: tuple[int, int], code: Code, name: str, owner: str) -> Function:
    first = code.constants[0] if code.constants else None
    has_doc = isinstance(first, str) and (version < (3, 14) or bool(code.flags & _HAS_DOCSTRING))
    variables, constants = code.variables[:_MOST_ITEMS], code.constants[has_doc:_MOST_ITEMS]
    signature = f"{name.rpartition('.')[2]}({', '.join(_words(variables[: code.arguments]))})"
    used = _words([*variables[code.arguments :], *code.names[:_MOST_ITEMS], *constants])
    return Function(
        path,
        "python",
        name,
        code.line,
        code=f"def {signature}: {' '.join(used)}",
        signature=signature,
        body_start=len(f"def {signature}:"),
        doc=inspect.cleandoc(str(first)[:_LONGEST_TEXT]) if has_doc else None,
        owner=owner,
    )


def _words(items: Iterable[object]) -> list[str]:
    """Tuples hold the names of keyword arguments."""
    flat = (each for item in items for each in (item[:10] if isinstance(item, tuple) else [item]))
    texts = (each[:_MOST_CHARACTERS] for each in flat if isinstance(each, str))
    return re.findall(r"\w+", " ".join(texts))[: 2 * _MOST_ITEMS]
