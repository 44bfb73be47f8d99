"""The records that every command works on. Offsets count characters of text whose line ends are all "\\n"."""

from dataclasses import dataclass
from typing import NamedTuple


class Span(NamedTuple):
    start: int
    end: int


class Position(NamedTuple):
    line: int  # from 1
    column: int  # characters, from 0


_TOP = Position(1, 0)


class Parameter(NamedTuple):
    name: str  # with its stars in Python: `*args`
    annotation: str = ""
    default: str = ""


class Call(NamedTuple):
    name: str
    owner: str | None  # the class or module that should define it; "" for a bare name; None if unknown
    arguments: int
    span: Span  # of the whole call, in the function's code
    name_start: int


@dataclass(frozen=True, slots=True)
class Function:
    """A function, method or constructor."""

    path: str
    language: str
    name: str  # qualified: Class.method
    line: int  # of the name
    code: str  # from the first decorator to the end; doc comments are blanked, so offsets match the file's
    start: Position = _TOP  # of `code` in the file
    offset: int = 0  # likewise
    kind: str = "function"  # or method, constructor, element (of an annotation)
    signature: str = ""  # on one line, without decorators or modifiers
    body_start: int = 0  # in `code`: just past the signature
    doc: str | None = None  # without quotes, stars or indentation
    doc_span: Span | None = None  # of the whole literal or comment, in the file
    parameters: tuple[Parameter, ...] = ()  # without self or cls
    type_parameters: tuple[str, ...] = ()
    return_type: str = ""
    returns: bool = False  # gives a value
    yields: bool = False
    raises: tuple[str, ...] = ()  # raised in its own body, or declared
    calls: tuple[Call, ...] = ()
    decorators: tuple[str, ...] = ()  # or annotations: dotted names without "@" or arguments
    modifiers: tuple[str, ...] = ()
    nested: bool = False  # inside another function or an anonymous class
    public: bool = True
    owner: str = ""  # the enclosing class, unqualified
    bases: tuple[str, ...] = ()  # what that class extends or implements, unqualified
    owner_doc: str = ""
    module_doc: str = ""

    @property
    def short_name(self) -> str:
        return self.name.rpartition(".")[2]

    @property
    def is_overload_stub(self) -> bool:
        return any(decorator.rpartition(".")[2] == "overload" for decorator in self.decorators)

    def described_parts(self) -> list[tuple[str, str]]:
        """Return the kind and name of each thing that a full doc comment describes."""
        result = [("yields", "")] if self.yields else [("returns", "")] if self.returns else []
        parameters = [("param", parameter.name) for parameter in self.parameters]
        return [*parameters, *result, *(("raises", name) for name in self.raises)]

    def same_as(self, other: Function) -> bool:
        """Tell whether `other` is this function, another version of it, or a copy."""
        return self.name == other.name and (
            (self.path, self.signature) == (other.path, other.signature) or self.code.split() == other.code.split()
        )

    def position(self, offset: int) -> Position:
        """Return where an offset into `code` lies in the file."""
        rows = self.code.count("\n", 0, offset)
        if not rows:
            return Position(self.start.line, self.start.column + offset)
        return Position(self.start.line + rows, offset - self.code.rfind("\n", 0, offset) - 1)
