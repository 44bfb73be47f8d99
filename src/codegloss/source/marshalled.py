"""Read the code objects of a `.pyc` file as plain data.

The standard `marshal` reads only its own version's files, and a damaged one can crash the interpreter.
"""

import io
from dataclasses import dataclass
from typing import Any

_VERSIONS = {
    3413: (3, 8),
    3425: (3, 9),
    3439: (3, 10),
    3495: (3, 11),
    3531: (3, 12),
    3571: (3, 13),
    3627: (3, 14),
    3666: (3, 15),
}
_HEADER_BYTES = 16
_REMEMBER = 0x80
_FIXED_SIZES = {"N": 0, "F": 0, "T": 0, "S": 0, ".": 0, "i": 4, "g": 8, "y": 16}


@dataclass(frozen=True, eq=False)
class Code:
    name: str
    line: int
    flags: int
    arguments: int  # the first so many of `variables`
    variables: tuple[Any, ...]
    names: tuple[Any, ...]
    constants: tuple[Any, ...]  # numbers are read as None
    bytecode: bytes


def unmarshal(raw: bytes) -> tuple[tuple[int, int], Code]:
    """Return the Python version and the module's code, or raise `ValueError` with the cause."""
    if raw[2:4] != b"\r\n":
        raise ValueError("not a compiled Python file")
    if not (version := _VERSIONS.get(magic := int.from_bytes(raw[:2], "little"))):
        raise ValueError(f"compiled by a Python other than 3.8 to 3.15 (magic number {magic})")
    try:
        return version, _Reader(raw[_HEADER_BYTES:], version).expect(Code)
    except (ValueError, IndexError, RecursionError) as error:
        raise ValueError("a damaged or truncated compiled file") from error


class _Reader:
    def __init__(self, raw: bytes, version: tuple[int, int]) -> None:
        self._stream, self._version = io.BytesIO(raw), version
        self._remembered: list[object] = []

    def expect(self, kind: type) -> Any:
        if not isinstance(value := self._object(), kind):
            raise ValueError(f"expected {kind.__name__}")
        return value

    def _object(self) -> object:
        tag, place = self._number(1), len(self._remembered)
        if not tag & _REMEMBER:
            return self._value(chr(tag))
        self._remembered.append(None)
        self._remembered[place] = self._value(chr(tag & ~_REMEMBER))
        return self._remembered[place]

    def _value(self, tag: str) -> object:
        if tag in "zZaAtu":
            return self._bytes(self._number(1 if tag in "zZ" else 4)).decode(errors="replace")
        if tag in "()<>:":  # tuples, sets and slices
            return tuple(self._object() for _ in range(3 if tag == ":" else self._number(1 if tag == ")" else 4)))
        if tag == "s":
            return self._bytes(self._number())
        if tag == "r":
            return self._remembered[self._number()]
        if tag == "c":
            return self._code()
        if tag == "l":
            self._bytes(2 * abs(int.from_bytes(self._bytes(4), "little", signed=True)))
        elif tag in _FIXED_SIZES:
            self._bytes(_FIXED_SIZES[tag])
        else:
            raise ValueError(f"unknown tag {tag!r}")
        return None

    def _code(self) -> Code:
        modern = self._version >= (3, 11)
        positional, _, keyword_only, *_, flags = (self._number() for _ in range(5 if modern else 6))
        bytecode, constants, names, variables = map(self.expect, (bytes, tuple, tuple, tuple))
        self._skip(2 if modern else 3)  # the kinds of variables, and the file's name
        name = self.expect(str)
        self._skip(modern)  # the qualified name
        line = self._number()
        self._skip(1 + modern)  # the tables of lines and of exceptions
        return Code(name, line, flags, positional + keyword_only, variables, names, constants, bytecode)

    def _skip(self, count: int) -> None:
        for _ in range(count):
            self._object()

    def _number(self, size: int = 4) -> int:
        return int.from_bytes(self._bytes(size), "little")

    def _bytes(self, size: int) -> bytes:
        if len(data := self._stream.read(size)) < size:
            raise ValueError("truncated")
        return data
