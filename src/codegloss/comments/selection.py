"""Which functions ought to have a comment, and on which a docstring would change what the program does."""

import re
from pathlib import PurePath

from codegloss.comments.hierarchy import Hierarchy
from codegloss.source.function import Function
from codegloss.source.reading import Source

# Their documentation belongs to another declaration.
_SECONDARY = frozenset(("overload", "override", "overrides", "Override", "setter", "deleter"))
_OBJECT_METHODS = frozenset((("toString", 0), ("hashCode", 0), ("equals", 1), ("clone", 0), ("finalize", 0)))
_TEST_MARK = re.compile(r"fixture|\w*Test|TestFactory|TestTemplate|(?:Before|After)(?:Each|All|Class|Method)?")
_TEST_NAME = re.compile(r"test(?:_|[A-Z\d]|$)|(?:set_?[uU]p|tear_?[dD]own)(?:_?(?i:class|module|method|function))?$")
_TEST_PLACE = re.compile(r"(?:^|_)tests?(?:_|$)|^conftest$|^Test|Test(?:s|Case)?$")

_READERS = frozenset(
    ("command", "group", "callback", "route", "api_route", "websocket", "api_view", "action", "view_config", "expose",
     "get", "post", "put", "delete", "head", "options", "task", "tool", "resource", "prompt", "function_tool")
)  # fmt: skip
_PATCH_ROUTE = re.compile(r"@[\w.]+\.patch\(\s*(?:path *= *)?[rf]?[\"'][/\"']")  # not mock's patch
_HTTP_METHODS = frozenset(("get", "post", "put", "patch", "delete", "list", "create", "retrieve", "update", "destroy"))
_VIEW = re.compile(r"(?:APIView|MethodView|ViewSet|Resource)$")
_IMPORTS_PLY = re.compile(r"^\s*(?:import|from) .*\b(?:ply|yacc|lex)\b", re.MULTILINE)
_IMPORTS_CMD = re.compile(r"^\s*(?:import|from) (?:.*, *)?cmd2?\b", re.MULTILINE)
_HANDED_OVER = (
    r"(?:typer\.run|\.(?:command|callback)\([^()]*\)|\.add_(?:api_route|url_rule)|\bfire\.Fire)\([^()]*\b{name}\b"
    r"|(?<![\w.]){name}\.__doc__\b(?! *=[^=])"
)


def needs_comment(function: Function, hierarchy: Hierarchy) -> bool:
    """Tell whether a function is public and not an overload stub, an override or a test."""
    marks = {name.rpartition(".")[2] for name in function.decorators}
    if not function.public or marks & _SECONDARY or _is_test(function, marks):
        return False
    if function.language == "java" and (function.short_name, len(function.parameters)) in _OBJECT_METHODS:
        return False
    return function.kind == "constructor" or not hierarchy.overrides(function)


def _is_test(function: Function, marks: set[str]) -> bool:
    if any(_TEST_MARK.fullmatch(mark) for mark in marks):
        return True
    if function.language == "python" and function.name.startswith("test_"):
        return True
    places = (PurePath(function.path).stem, PurePath(function.path).parent.name, function.owner, *function.bases)
    return bool(_TEST_NAME.match(function.short_name)) and any(_TEST_PLACE.search(place) for place in places)


def read_by_framework(function: Function, source: Source, hierarchy: Hierarchy) -> bool:
    """Tell whether the docstring would become help text, a route's description or a grammar rule."""
    if function.language != "python":
        return False
    name, parameters = function.short_name, [parameter.name for parameter in function.parameters]
    if any(decorator.rpartition(".")[2] in _READERS for decorator in function.decorators):
        return True
    if _PATCH_ROUTE.search(function.code, 0, function.body_start):
        return True
    if name.startswith(("p_", "t_")) and (parameters in (["p"], ["t"]) or _IMPORTS_PLY.search(source.text)):
        return True
    if function.owner and name.startswith("do_"):
        return bool(_IMPORTS_CMD.search(source.text)) or any("Cmd" in base for base in hierarchy.ancestors(function))
    if function.owner:
        return name in _HTTP_METHODS and any(_VIEW.search(base) for base in function.bases)
    mentioned = any(sign in source.text for sign in (f"{name}.__doc__", "typer", "click", ".add_", "fire."))
    return mentioned and bool(re.search(_HANDED_OVER.format(name=re.escape(name)), source.text))
