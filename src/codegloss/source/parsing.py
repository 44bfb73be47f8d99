"""Text to Function records: the one parser layer behind every command and the corpus."""

import re
from dataclasses import replace

import tree_sitter

from codegloss.errors import FileError
from codegloss.source.function import Function, Position, Span
from codegloss.source.languages import LANGUAGES
from codegloss.source.reading import Source
from codegloss.source.syntax import Parsed

MAX_SCOPE_DEPTH = 100  # Python's own limit on indentation


def functions_in(source: Source, tolerant: bool = False) -> list[Function]:
    """Return a file's functions in source order. If `tolerant`, read what can be read past a syntax error."""
    language = LANGUAGES[source.language]
    parsed = Parsed(source.text, language)
    if not tolerant and (line := language.syntax_error(parsed)):
        raise FileError(source.path, f"syntax error at line {line}")
    if max(scope.depth for scope in parsed.scopes) > MAX_SCOPE_DEPTH:
        raise FileError(source.path, f"functions or classes are nested deeper than the limit of {MAX_SCOPE_DEPTH}")
    return language.functions(parsed, source.path)


def functions_in_fragment(source: Source, tolerant: bool = False) -> list[Function]:
    """Like `functions_in`, but the text may also be members cut out of their class."""
    wrapped, shift = _as_member(source.text, source.language)
    language = LANGUAGES[source.language]
    if not shift or not Parsed(source.text, language).root.has_error:
        return functions_in(source, tolerant)
    return [_unwrapped(function, shift) for function in functions_in(replace(source, text=wrapped), tolerant)]


def lone_function(code: str, language: str, path: str = "", name: str = "") -> Function:
    """Read one function of a data set, whatever its syntax. `name` may qualify it."""
    text = re.sub(r"\r\n?", "\n", code.encode(errors="replace").decode())
    found = functions_in_fragment(Source(path, language, b"", "utf-8", text), tolerant=True)
    if not found:
        # We cannot tell comment from code here, so drop whatever could be a doc comment.
        bare = re.sub(r"(?s)(\"\"\"|''').*?(\1|\Z)|/\*\*.*?(\*/|\Z)", " ", text)
        found = [Function(path, language, "function", 1, bare)]
    name = name or found[0].name
    return replace(found[0], name=name, owner=name.rpartition(".")[0].rpartition(".")[2])


def expression_spans(function: Function) -> list[Span]:
    """Return the span in `code` of every distinct expression, identifiers and literals included."""
    parsed, shift = parsed_member(function.code, function.language)
    nodes = tree_sitter.QueryCursor(parsed.language.expression_query).captures(parsed.root).get("expression", [])
    spans = {Span(node.start_byte - shift, node.end_byte - shift) for node in nodes}
    return sorted(span for span in spans if 0 <= span.start < span.end <= len(function.code))


def parsed_member(code: str, language: str) -> tuple[Parsed, int]:
    """Parse a lone function. Return also where its code starts in what was parsed."""
    wrapped, shift = _as_member(code, language)
    return Parsed(wrapped, LANGUAGES[language]), shift


def _as_member(text: str, language: str) -> tuple[str, int]:
    template = LANGUAGES[language].member_template
    return template.format(text), template.format("\0").index("\0")


def _unwrapped(function: Function, shift: int) -> Function:
    line, column = function.start
    span = function.doc_span
    return replace(
        function,
        name=function.name.partition(".")[2],
        owner=function.owner if function.name.count(".") > 1 else "",
        start=Position(line, column - shift if line == 1 else column),
        offset=function.offset - shift,
        doc_span=span and Span(span.start - shift, span.end - shift),
    )
