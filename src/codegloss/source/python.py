"""Python."""

import ast
import inspect
import re
import symtable
import tokenize
import warnings
from pathlib import PurePath
from typing import Any

import tree_sitter_python
from tree_sitter import Node

from codegloss.source.function import Call, Function, Parameter, Span
from codegloss.source.syntax import Language, Parsed, Scope, blank, span_of

_SELF = ("self", "cls", "super()")
_LAZY_IMPORT = re.compile(r"^([ \t]*)lazy +(import|from)\b", re.MULTILINE)


class Python(Language):
    name = "python"
    suffixes = (".py", ".pyw")
    expressions = """
        (expression) (primary_expression) (attribute) (subscript) (string)
        (yield) (generator_expression) (expression_list)
    """
    strings, numbers = ("string",), ("integer", "float")
    patterns = """
        (class_definition) @class  (function_definition) @function  (lambda) @lambda
        (call) @call  (return_statement) @return  (yield) @yield  (raise_statement) @raise
        [(import_statement) (import_from_statement)] @import
    """

    def grammar(self) -> Any:
        return tree_sitter_python.language()

    def encoding(self, raw: bytes) -> str:
        return tokenize.detect_encoding(iter(raw.splitlines(keepends=True)).__next__)[0]

    def mask(self, text: str) -> str:
        if "lazy " not in text:
            return text
        return _LAZY_IMPORT.sub(lambda match: (match[1] + match[2]).ljust(len(match[0])), text)

    def parse(self, ascii_text: str) -> Node:
        root = super().parse(ascii_text)
        if root.has_error and not (mended := super().parse(_as_3_14(_join_bracketed_lines(ascii_text)))).has_error:
            return mended
        return root

    def syntax_error(self, parsed: Parsed) -> int | None:
        for node in parsed.errors():
            if not _in_type_parameters(node):  # the grammar lacks Python 3.13's defaults for them
                return parsed.position(node.start_byte).line
        # The grammar lets bad indentation pass, which would give a function the wrong body.
        try:
            with warnings.catch_warnings(action="ignore"):
                symtable.symtable(parsed.text, "", "exec")  # parses like `ast.parse`, but builds no tree of objects
        except IndentationError as error:
            # A method cut out of its class starts indented, and the grammar reads it well.
            return error.lineno if parsed.position(parsed.root.start_byte).column == 0 else None
        except SyntaxError, ValueError, RecursionError, MemoryError:
            pass  # newer or older syntax than this interpreter's
        return None

    def functions(self, parsed: Parsed, path: str) -> list[Function]:
        reader = _Reader(parsed, path)
        return [reader.function(scope) for scope in parsed.scopes if scope.role == "function"]


class _Reader:
    def __init__(self, parsed: Parsed, path: str) -> None:
        self.parsed, self.path = parsed, path
        self.docs = {scope.node.id: self._docstring(scope) for scope in parsed.scopes if scope.role != "lambda"}
        self.bare_text = blank(parsed.text, (span for _, span in self.docs.values() if span))
        self.imports = self._imports()

    def function(self, scope: Scope) -> Function:
        parsed, node = self.parsed, scope.node
        whole = node.parent if node.parent and node.parent.type == "decorated_definition" else node
        decorators = tuple(
            parsed[child.named_children[0]].partition("(")[0] for child in whole.children if child.type == "decorator"
        )
        around = [outer for outer in scope.outwards() if outer.role != "lambda"][::-1]
        names = [parsed.field(outer.node, "name") for outer in around]
        owner = around[-2] if len(around) > 1 and around[-2].role == "class" else None
        nested = any(outer.role == "function" for outer in around[:-1])
        parameters = self._parameters(node)
        if owner and "staticmethod" not in decorators and parameters and not parameters[0].name.startswith("*"):
            parameters = parameters[1:]
        colon = next((child for child in node.children if child.type == ":"), node)
        name = node.child_by_field_name("name") or node
        doc, doc_span = self.docs[node.id]
        return Function(
            path=self.path,
            language="python",
            name=".".join(names),
            line=parsed.position(name.start_byte).line,
            code=self.bare_text[whole.start_byte : whole.end_byte],
            start=parsed.position(whole.start_byte),
            offset=whole.start_byte,
            kind="function" if not owner else "constructor" if names[-1] == "__init__" else "method",
            signature=" ".join(parsed.text[name.start_byte : colon.start_byte].split()),
            body_start=colon.end_byte - whole.start_byte,
            doc=doc,
            doc_span=doc_span,
            parameters=parameters,
            return_type=parsed.field(node, "return_type"),
            returns=any(
                child.type not in ("none", "comment")
                for statement in scope.found.get("return", ())
                for child in statement.named_children
            ),
            yields="yield" in scope.found,
            raises=self._raises(scope),
            calls=self._calls(scope, whole.start_byte),
            decorators=decorators,
            modifiers=("async",) if node.children[0].type == "async" else (),
            nested=nested,
            public=not nested and not any(part.startswith("_") and not part.endswith("__") for part in names),
            owner=names[-2] if owner else "",
            bases=self._bases(owner) if owner else (),
            owner_doc=(self.docs[owner.node.id][0] or "") if owner else "",
            module_doc=self.docs[parsed.root.id][0] or "",
        )

    def _docstring(self, scope: Scope) -> tuple[str | None, Span | None]:
        body = scope.node.child_by_field_name("body") if scope.parent else scope.node
        first = _first_code(body)
        if not first or first.type != "expression_statement" or first.child_count != 1:
            return None, None
        literal: Node | None = first.children[0]
        while literal and literal.type == "parenthesized_expression":
            literal = _first_code(literal)
        if not literal or literal.type not in ("string", "concatenated_string"):
            return None, None
        try:
            with warnings.catch_warnings(action="ignore"):
                value = ast.literal_eval(f"({self.parsed[literal]})")
        except SyntaxError, ValueError:
            # An f-string is no docstring; a string with an escape that only Python 2 allowed is one.
            plain = re.fullmatch(r"(?is)u?r?(\"\"\"|'''|\"|')(.*)\1", self.parsed[literal])
            value = plain[2] if plain else None
        if not isinstance(value, str):
            return None, None
        return inspect.cleandoc(value.encode(errors="replace").decode()), span_of(first)

    def _parameters(self, function: Node) -> tuple[Parameter, ...]:
        parsed, declared = self.parsed, function.child_by_field_name("parameters")
        return tuple(
            Parameter(
                "".join(re.split(r"[:=]", parsed[node], maxsplit=1)[0].split()),
                parsed.field(node, "type"),
                parsed.field(node, "value"),
            )
            for node in (declared.named_children if declared else ())
            if node.type.endswith(("identifier", "parameter", "splat_pattern"))
        )

    def _raises(self, scope: Scope) -> tuple[str, ...]:
        raised = (name for node in scope.found.get("raise", ()) for name in self._raised_by(node, scope))
        classes = (name for name in raised if re.fullmatch(r"(\w+\.)*_*[A-Z]\w*", name))
        return tuple(dict.fromkeys(classes))

    def _raised_by(self, statement: Node, scope: Scope) -> list[str]:
        """Name what a `raise` raises: for a bare one, or one of the caught variable, what its handler caught."""
        raised = self.parsed[_first_code(statement)].partition("(")[0].strip()
        handler = statement.parent if not raised or raised.islower() else None
        while handler and handler != scope.node and handler.type != "except_clause":
            handler = handler.parent
        if not handler or handler == scope.node:
            return [raised]
        caught, _, variable = " ".join(self.parsed[_first_code(handler)].split()).partition(" as ")
        is_plain = re.fullmatch(r"\(?[\w., ]+\)?", caught) and raised in ("", variable)
        return re.findall(r"[\w.]+", caught) if is_plain else []

    def _bases(self, owner: Scope) -> tuple[str, ...]:
        listed = owner.node.child_by_field_name("superclasses")
        nodes = listed.named_children if listed else ()
        return tuple(
            self.parsed[node].partition("[")[0].rpartition(".")[2]
            for node in nodes
            if node.type in ("identifier", "attribute", "subscript")
        )

    def _imports(self) -> dict[str, tuple[str, str]]:
        """Map each imported name to the last part of its module, and its name there."""
        imports = {}
        package = PurePath(self.path).parent.name
        for statement in (node for scope in self.parsed.scopes for node in scope.found.get("import", ())):
            module = self.parsed.field(statement, "module_name").rpartition(".")[2] or package
            for node in statement.children_by_field_name("name"):
                original = self.parsed.field(node, "name") or self.parsed[node]
                imports[self.parsed.field(node, "alias") or original] = module, original.rpartition(".")[2]
        return imports

    def _calls(self, scope: Scope, origin: int) -> tuple[Call, ...]:
        calls = []
        for node in scope.found.get("call", ()):
            target, arguments = node.child_by_field_name("function"), node.child_by_field_name("arguments")
            if not target or not arguments or target.type not in ("identifier", "attribute"):
                continue
            name_node = target.child_by_field_name("attribute") or target
            name = self.parsed[name_node]
            owner: str | None
            if target.type == "identifier":
                owner, name = self.imports.get(name, ("", name))
            else:
                owner = self._receiver(target.children[0], scope)
            span = Span(node.start_byte - origin, node.end_byte - origin)
            calls.append(Call(name, owner, arguments.named_child_count, span, name_node.start_byte - origin))
        return tuple(calls)

    def _receiver(self, node: Node, scope: Scope) -> str | None:
        receiver = self.parsed[node] if node.end_byte - node.start_byte < 100 else ""
        if (receiver in _SELF or receiver.startswith("super(")) and (owner := scope.nearest("class")):
            if receiver.startswith("super("):
                return next(iter(self._bases(owner)), "object")
            return self.parsed.field(owner.node, "name")
        if receiver in self.imports:
            return self.imports[receiver][1]
        return receiver if receiver.isidentifier() and receiver[0].isupper() else None


def _first_code(node: Node | None) -> Node | None:
    return next((child for child in node.named_children if child.type != "comment"), None) if node else None


def _in_type_parameters(node: Node) -> bool:
    return node.parent is not None and node.parent.type == "type_parameter"


def _as_3_14(text: str) -> str:
    """Stand in for what the grammar lacks of Python 3.15: `{**a for a in b}` and `case +1`."""
    return re.sub(r"\+(?= *\.?\d)", "-", re.sub(r"(\{\s*)\*\*", r"\g<1>0:", text))


def _join_bracketed_lines(text: str) -> str:
    """Blank the line breaks inside brackets, where the grammar mistakes a dedent for the end of the block."""
    lines = text.split("\n")
    ends = ["\n"] * len(lines)
    depth = 0
    try:
        for token in tokenize.generate_tokens((line + "\n" for line in list(lines)).__next__):
            row = token.start[0] - 1
            if token.type == tokenize.OP:
                depth += (token.string in "([{") - (token.string in ")]}")
            elif depth and token.type == tokenize.COMMENT:
                lines[row] = lines[row][: token.start[1]].ljust(len(lines[row]))
            elif depth and token.type == tokenize.NL:
                ends[row] = " "
    except tokenize.TokenError, SyntaxError:
        return text
    return "".join(line + end for line, end in zip(lines, ends, strict=True))[:-1]
