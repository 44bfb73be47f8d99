"""Prove that an edit changed doc comments only, by means independent of the parser that planned it."""

import ast
import re
import sys
import warnings

from codegloss.errors import FileError
from codegloss.source.reading import Source

_LAZY_IMPORT = re.compile(rb"^(?:\xef\xbb\xbf)?[ \t]*lazy(?= +(?:import|from)\b)", re.MULTILINE)
_JAVA_ESCAPE = re.compile(r"\\\\|\\u+([0-9a-fA-F]{4})")
_JAVA_TOKEN = re.compile(
    r'"""(?:\\.|[^\\])*?"""|"(?:\\.|[^"\\\n])*"|\'(?:\\.|[^\'\\\n])*\'|//[^\r\n]*|/\*.*?\*/|[\w$]+|[-+&|<>=!:]+|\S',
    re.DOTALL,
)


def program_of(source: Source) -> list[str]:
    """Return a form of the program that is equal for two files only if they differ in doc comments and spacing."""
    if source.language == "java":
        text = _JAVA_ESCAPE.sub(lambda match: chr(int(match[1], 16)) if match[1] else match[0], source.text)
        return [token for token in _JAVA_TOKEN.findall(text) if not token.startswith("/**")]
    return _python_nodes(python_tree(source))


def python_tree(source: Source) -> ast.Module:
    raw = _LAZY_IMPORT.sub(rb"\g<0>;", source.raw)  # Python 3.15's keyword stays in the tree, as a statement
    try:
        with warnings.catch_warnings(action="ignore"):  # about the user's escape sequences
            try:
                return ast.parse(raw, type_comments=True)
            except SyntaxError:  # an ordinary comment may begin with "type:"
                return ast.parse(raw)
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        cause = f"line {error.lineno}: {error.msg}" if isinstance(error, SyntaxError) else str(error)
        version = f"{sys.version_info.major}.{sys.version_info.minor}"
        raise FileError(source.path, f"does not parse with Python {version} ({cause})") from error


def prove_same_program(old: Source, new: Source) -> None:
    before = program_of(old)
    try:
        same = before == program_of(new)
    except FileError:
        same = False
    if not same:
        raise FileError(old.path, "left as it was, because the edit would have changed more than doc comments")


def _python_nodes(tree: ast.Module) -> list[str]:
    """List the tree breadth first, which unlike `ast.dump` survives a sum of a thousand terms."""
    tree.type_ignores = []  # they hold line numbers
    nodes: list[ast.AST] = [tree]
    for node in nodes:
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef) and ast.get_docstring(node, False) is not None:
            del node.body[0]
        nodes += ast.iter_child_nodes(node)
    return [repr([type(node), *(_outline(value) for _, value in ast.iter_fields(node))]) for node in nodes]


def _outline(value: object) -> object:
    if isinstance(value, list):
        return [_outline(item) for item in value]
    if isinstance(value, ast.AST):
        return type(value)
    return hex(value) if type(value) is int else value  # `repr` refuses a huge integer
