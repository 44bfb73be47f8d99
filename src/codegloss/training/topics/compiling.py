"""Source to bytecode. Nothing is imported or run."""

import dis
import re
import warnings
from collections.abc import Iterator, Sequence
from types import CodeType
from typing import NamedTuple

from codegloss.errors import FileError
from codegloss.source.function import Function
from codegloss.source.reading import Source
from codegloss.topic_model.opcodes import STEPS, opcode_names
from codegloss.topic_model.vocabulary import stems


class Compiled(NamedTuple):
    opcodes: list[str]
    operands: list[list[str]]  # the stems of each instruction's name or constant; the first has the function's name


def compile_functions(source: Source, functions: Sequence[Function]) -> dict[Function, Compiled]:
    codes = {(code.co_name, code.co_firstlineno): code for code in _within(_compile(source.text, source.path))}
    found = ((function, codes.get((function.short_name, function.start.line))) for function in functions)
    return {function: Compiled(opcode_names(code.co_code), _operands(code)) for function, code in found if code}


def lone_opcodes(function: Function) -> list[str]:
    """Compile a function that was cut out of its file; give nothing if that cannot be done."""
    if function.language != "python" or not (start := re.search(r"(?m)^\s*((?:async +)?def )", function.code)):
        return []
    try:
        module = _compile(function.code[start.start(1) :], function.path)
    except FileError:
        return []
    return next((opcode_names(code.co_code) for code in _within(module) if code.co_name == function.short_name), [])


def _compile(text: str, path: str) -> CodeType:
    try:
        with warnings.catch_warnings(action="ignore"):
            return compile(text, path, "exec", dont_inherit=True, optimize=0)
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        raise FileError(path, f"cannot be compiled: {error}") from error


def _within(code: CodeType) -> Iterator[CodeType]:
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield constant
            yield from _within(constant)


def _operands(code: CodeType) -> list[list[str]]:
    docstring = code.co_consts[0] if code.co_consts else None
    values = [instruction.argval for instruction in dis.get_instructions(code)][:STEPS]
    words = [stems(value)[:8] if isinstance(value, str) and value != docstring else [] for value in values]
    return [stems(code.co_name), *words[1:]]
