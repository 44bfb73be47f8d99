"""Java."""

import re
import textwrap
from typing import Any

import tree_sitter_java
from tree_sitter import Node

from codegloss.source.function import Call, Function, Parameter, Span
from codegloss.source.syntax import Language, Parsed, Scope, blank, span_of

_KINDS = {"method_declaration": "method", "annotation_type_element_declaration": "element"}
_COMMENT_OR_LITERAL = re.compile(
    r'//.*|/\*(?s:.*?)(?:\*/|\Z)|(?P<block>"""(?s:\\.|[^\\])*?(?:"""|\Z))|"(?:\\.|[^"\\\n])*"?|\'(?:\\.|[^\'\\\n])*\'?'
)
_UNCHECKED = re.compile(r"(?:Illegal(?:Argument|State)|NullPointer|UnsupportedOperation|Runtime)Exception")
# Valid Java that the grammar rejects, each with filler that makes it acceptable.
_MISREAD = (
    (re.compile(r"\\u+[0-9a-fA-F]{4}(?=[\w\\ (),;.=\[\]])"), "z"),  # escapes in identifiers
    (re.compile(r"(?<=import )module(?= +\w)"), " "),
    (re.compile(r"@[\w.]+ *(?=\.\.\.)"), " "),  # an annotation on varargs
    (re.compile(r"(?:(?<=case )|(?<=instanceof ))(?:\w+\.)+(?=[A-Z]\w*\()"), " "),  # qualified record patterns
    (re.compile(r"\b(?:super|this)(?=\()"), "z"),  # statements before a constructor call
    # Words that are keywords only in some places, as the names of variables and labels.
    (re.compile(r"\b(?:when|record|yield|sealed|module|with|open)(?=\s*(?:[=:;,).]|!=|->))"), "z"),
)


class Java(Language):
    name = "java"
    suffixes = (".java",)
    expressions = "(expression) (primary_expression) (field_access) (array_access)"
    strings = "string_literal", "character_literal"
    numbers = (
        *(f"{base}_integer_literal" for base in ("decimal", "hex", "octal", "binary")),
        *(f"{base}_floating_point_literal" for base in ("decimal", "hex")),
    )
    member_template = "class Z{{{}\n}}"
    patterns = """
        [(class_body) (interface_body) (enum_body) (annotation_type_body)] @class
        [(method_declaration) (constructor_declaration) (compact_constructor_declaration)
         (annotation_type_element_declaration)] @function
        [(method_invocation) (object_creation_expression) (explicit_constructor_invocation)] @call
        (throw_statement) @raise
        [(formal_parameter) (local_variable_declaration) (field_declaration) (enhanced_for_statement)] @variable
    """

    def grammar(self) -> Any:
        return tree_sitter_java.language()

    def encoding(self, raw: bytes) -> str:
        return "utf-8-sig"

    def mask(self, text: str) -> str:
        """Empty the text blocks, since the grammar takes a `/*` at their start for a comment."""
        if '"""' not in text:
            return text
        blocks = (match for match in _COMMENT_OR_LITERAL.finditer(text) if match["block"])
        return blank(text, (Span(match.start() + 3, match.end() - 3) for match in blocks))

    def parse(self, ascii_text: str) -> Node:
        root = super().parse(ascii_text)
        if not root.has_error:
            return root
        code = blank(ascii_text, (Span(*match.span()) for match in _COMMENT_OR_LITERAL.finditer(ascii_text)))
        repaired = list(ascii_text)
        for pattern, filler in _MISREAD:
            for match in pattern.finditer(code):
                repaired[match.start() : match.end()] = filler * len(match[0])
        return super().parse("".join(repaired))

    def syntax_error(self, parsed: Parsed) -> int | None:
        return next((parsed.position(node.start_byte).line for node in parsed.errors()), None)

    def functions(self, parsed: Parsed, path: str) -> list[Function]:
        reader = _Reader(parsed, path)
        return [reader.function(scope) for scope in parsed.scopes if scope.role == "function"]


class _Reader:
    def __init__(self, parsed: Parsed, path: str) -> None:
        self.parsed, self.path = parsed, path
        self.docs = {scope.node.id: self._doc_comment(_declaration(scope)) for scope in parsed.scopes[1:]}
        self.bare_text = blank(parsed.text, (span for _, span in self.docs.values() if span))
        self.types = {scope.node.id: self._variable_types(scope) for scope in parsed.scopes}

    def function(self, scope: Scope) -> Function:
        parsed, node = self.parsed, scope.node
        around = list(scope.outwards())[::-1]
        owner = scope.nearest("class")
        declared = _declaration(owner) if owner else None
        nested = any(outer.role == "function" or not self._name(outer) for outer in around[:-1])
        name = node.child_by_field_name("name") or node
        body = node.child_by_field_name("body")
        body_start = body.start_byte if body else node.end_byte
        parameters = node.child_by_field_name("parameters")
        modifiers, annotations = self._modifiers(node)
        return_type = parsed.field(node, "type")
        doc, doc_span = self.docs[node.id]
        generics = node.child_by_field_name("type_parameters")
        if node.type == "compact_constructor_declaration" and declared:
            listed = declared.child_by_field_name("parameters")
        else:
            listed = parameters
        return Function(
            path=self.path,
            language="java",
            name=".".join(filter(None, map(self._name, around))),
            line=parsed.position(name.start_byte).line,
            code=self.bare_text[node.start_byte : node.end_byte],
            start=parsed.position(node.start_byte),
            offset=node.start_byte,
            kind=_KINDS.get(node.type, "constructor"),
            signature=" ".join(f"{return_type} {parsed[name]}{parsed[parameters]}".split()),
            body_start=body_start - node.start_byte,
            doc=doc,
            doc_span=doc_span,
            parameters=self._parameters(listed),
            type_parameters=tuple(
                parsed[_child(each, "type_identifier")]
                for each in (generics.named_children if generics else ())
                if each.type == "type_parameter"
            ),
            return_type=return_type,
            returns=return_type not in ("", "void"),
            raises=self._raises(scope),
            calls=self._calls(scope),
            decorators=annotations,
            modifiers=modifiers,
            nested=nested,
            public=not nested and all(self._visible(outer) for outer in around),
            owner=self._name(owner) if owner else "",
            bases=self._bases(declared) if declared else (),
            owner_doc=(self.docs[owner.node.id][0] or "") if owner else "",
        )

    def _name(self, scope: Scope) -> str:
        return self.parsed.field(_declaration(scope), "name")

    def _visible(self, scope: Scope) -> bool:
        """Tell whether code outside the declaring class can use a member."""
        return "private" not in self._modifiers(_declaration(scope))[0]

    def _modifiers(self, declaration: Node) -> tuple[tuple[str, ...], tuple[str, ...]]:
        listed = _child(declaration, "modifiers")
        nodes = listed.children if listed else []
        return (
            tuple(node.type for node in nodes if not node.is_named),
            tuple(self.parsed.field(node, "name") for node in nodes if node.type.endswith("annotation")),
        )

    def _doc_comment(self, declaration: Node) -> tuple[str | None, Span | None]:
        """Find the last doc comment before a declaration; like javac, look past ordinary comments."""
        node = declaration.prev_sibling
        while node and node.type.endswith("comment"):
            text = self.parsed[node]
            if text.startswith("/**") and text != "/**/":
                lines = re.sub(r"(?m)^[ \t]*\*+", "", text[2:-2].rstrip("*"))
                first, _, rest = lines.partition("\n")
                return f"{first.strip()}\n{textwrap.dedent(rest)}".strip(), span_of(node)
            if text.startswith("///") and not text.startswith("////"):
                start, end = span_of(node)
                while (above := node.prev_sibling) and self.parsed[above].startswith("///"):
                    if self.parsed.text.count("\n", above.end_byte, start) != 1:
                        break
                    node, start = above, above.start_byte
                lines = re.sub(r"(?m)^[ \t]*///", "", self.parsed.text[start:end])
                return textwrap.dedent(lines).strip(), Span(start, end)
            node = node.prev_sibling
        return None, None

    def _parameters(self, listed: Node | None) -> tuple[Parameter, ...]:
        parameters = []
        for node in listed.named_children if listed else ():
            if node.type == "formal_parameter":
                parameters.append(Parameter(self.parsed.field(node, "name"), self.parsed.field(node, "type")))
            elif node.type == "spread_parameter" and (variable := _child(node, "variable_declarator")):
                element = next(child for child in node.named_children if child.type != "modifiers")
                parameters.append(Parameter(self.parsed.field(variable, "name"), self.parsed[element] + "..."))
        return tuple(parameter for parameter in parameters if parameter.name != "this")

    def _raises(self, scope: Scope) -> tuple[str, ...]:
        clause = _child(scope.node, "throws")
        declared = [self.parsed[node] for node in (clause.named_children if clause else ()) if not node.is_extra]
        created = (_child(node, "object_creation_expression") for node in scope.found.get("raise", ()))
        thrown = [self.parsed.field(node, "type") for node in created if node and self._escapes(node, scope)]
        return tuple(dict.fromkeys(declared + thrown))

    def _escapes(self, created: Node, scope: Scope) -> bool:
        """Tell whether a thrown exception surely gets past the `catch` clauses around it."""
        name, node = _simple(self.parsed.field(created, "type")), created
        catchers = {name, "RuntimeException", "Exception", "Throwable"}
        while (outer := node.parent) and outer != scope.node:
            if outer.type.startswith("try") and node == outer.child_by_field_name("body"):
                clauses = (_child(each, "catch_formal_parameter") for each in outer.children)
                caught = {word for clause in clauses for word in re.findall(r"\w+", self.parsed[clause])}
                # We do not know the superclasses of any other exception, and one of them may be caught.
                if caught and (caught & catchers or not _UNCHECKED.fullmatch(name)):
                    return False
            node = outer
        return True

    def _bases(self, declaration: Node) -> tuple[str, ...]:
        if declaration.type == "object_creation_expression":
            return (_simple(self.parsed.field(declaration, "type")),)
        clauses = (_child(declaration, kind) for kind in ("superclass", "super_interfaces", "extends_interfaces"))
        listed = (_child(clause, "type_list") or clause for clause in clauses if clause)
        return tuple(_simple(self.parsed[node]) for types in listed for node in types.named_children)

    def _variable_types(self, scope: Scope) -> dict[str, str]:
        return {
            self.parsed.field(variable, "name"): _simple(self.parsed.field(node, "type"))
            for node in scope.found.get("variable", ())
            for variable in node.children_by_field_name("declarator") or [node]
        }

    def _calls(self, scope: Scope) -> tuple[Call, ...]:
        calls, origin = [], scope.node.start_byte
        for node in scope.found.get("call", ()):
            target = next(filter(None, map(node.child_by_field_name, ("name", "type", "constructor"))), None)
            arguments = node.child_by_field_name("arguments")
            if not target or not arguments:
                continue
            name = _simple(self.parsed[target])
            if node.type == "method_invocation":
                owner = self._receiver(node.child_by_field_name("object"), scope)
            else:
                name = owner = self._receiver(target, scope) or name
            span = Span(node.start_byte - origin, node.end_byte - origin)
            calls.append(Call(name, owner, arguments.named_child_count, span, target.start_byte - origin))
        return tuple(calls)

    def _receiver(self, node: Node | None, scope: Scope) -> str | None:
        if not node:
            return ""
        receiver = self.parsed[node].removeprefix("this.") if node.end_byte - node.start_byte < 100 else ""
        if receiver in ("this", "super") and (owner := scope.nearest("class")):
            return self._name(owner) if receiver == "this" else next(iter(self._bases(_declaration(owner))), "Object")
        for outer in scope.outwards():
            if declared := self.types[outer.node.id].get(receiver):
                return None if declared == "var" else declared
        return receiver if receiver.isidentifier() and receiver[0].isupper() else None


def _declaration(scope: Scope) -> Node:
    """A class's scope is its body; the name and comment belong to the node around that."""
    return (scope.node.parent or scope.node) if scope.role == "class" else scope.node


def _child(node: Node, kind: str) -> Node | None:
    return next((child for child in node.children if child.type == kind), None)


def _simple(type_name: str) -> str:
    return type_name.partition("<")[0].rpartition(".")[2].strip()
