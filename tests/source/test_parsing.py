import ast
import inspect
import json.decoder
import random
import textwrap
from pathlib import Path

import pytest

from codegloss.errors import FileError
from codegloss.source.excerpt import GAP, excerpt, squeeze
from codegloss.source.parsing import expression_spans, functions_in, functions_in_fragment, lone_function
from codegloss.source.reading import MAX_FILE_BYTES, decode_source, read_source

PYTHON = '''\
"""Shapes."""
from .units import scale as convert


class Box(Base, Generic[T]):
    """A box."""

    @cached
    async def volume(self, unit: str = "m", *rest, **options) -> float:
        """Return the volume — secretly."""
        def side(name):
            "Another secret."
            yield name
        if not unit:
            raise ValueError("😀")
        return convert(self.area(), unit)
'''
JAVA = """\
/** A box. */
public class Box extends Base<T> implements Sized {
    private Ruler ruler;

    /** Makes a secret box. */
    Box(int side) { super(side); }

    /**
     * Returns the secret volume.
     */
    @Override
    public <U> double volume(String unit, int... rest) throws IOException {
        Runnable task = new Runnable() { /** Secret too. */ public void run() {} };
        return ruler.measure(unit);
    }
}
"""


def read(text, language="python", encode=str.encode):
    return functions_in(decode_source(encode(text), "shapes", language))


def test_python_function():
    volume, side = read(PYTHON)
    assert (volume.name, volume.line, volume.kind) == ("Box.volume", 9, "method")
    assert volume.signature == 'volume(self, unit: str = "m", *rest, **options) -> float'
    assert (volume.doc, volume.owner_doc, volume.module_doc) == ("Return the volume — secretly.", "A box.", "Shapes.")
    assert volume.described_parts() == [
        ("param", "unit"), ("param", "*rest"), ("param", "**options"), ("returns", ""), ("raises", "ValueError"),
    ]  # fmt: skip
    assert [(call.owner, call.name) for call in volume.calls] == [
        ("", "ValueError"),
        ("units", "scale"),
        ("Box", "area"),
    ]
    assert (side.name, side.nested, side.yields, volume.yields) == ("Box.volume.side", True, True, False)


def test_java_function():
    constructor, volume, run = read(JAVA, "java")
    assert (constructor.name, constructor.kind, constructor.doc) == ("Box.Box", "constructor", "Makes a secret box.")
    assert (volume.line, volume.signature) == (12, "double volume(String unit, int... rest)")
    assert volume.described_parts() == [
        ("param", "unit"),
        ("param", "rest"),
        ("returns", ""),
        ("raises", "IOException"),
    ]
    assert ("Ruler", "measure") in [(call.owner, call.name) for call in volume.calls]
    assert (volume.bases, run.name, run.nested) == (("Base", "Sized"), "Box.volume.run", True)


@pytest.mark.parametrize(("text", "language"), [(PYTHON, "python"), (JAVA, "java")])
def test_code_holds_no_doc_comment_and_keeps_its_positions(text, language):
    lines = text.split("\n")
    for function in read(text, language):
        assert "secret" not in function.code.lower()
        for start, _ in expression_spans(function):
            line, column = function.position(start)
            assert lines[line - 1][column] == function.code[start]


@pytest.mark.parametrize(("text", "language"), [(PYTHON, "python"), (JAVA, "java")])
@pytest.mark.parametrize(
    "encode",
    [
        lambda t: t.replace("\n", "\r\n").encode(),
        lambda t: t.replace("\n", "\r").encode(),
        lambda t: t.encode("utf-8-sig"),
    ],
)
def test_line_ends_and_marks_change_nothing(text, language, encode):
    assert read(text, language, encode) == read(text, language)


def test_coding_line():
    (function,) = read("# coding: cp1251\ndef имя():\n    return 'я'\n", encode=lambda text: text.encode("cp1251"))
    assert function.name == "имя"


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("def f[T = int, *Ts](x: T):\n    return t'{x}'\n", "python"),
        ("lazy import json\ndef f():\n    return f'{a['x']}'\n", "python"),
        (
            "def f(b):\n    return [*a for a in b], {**a for a in b}, {\n**a  # all\n for a in b}\n",
            "python",
        ),
        ("def f(x):\n    match x:\n        case +1 | [+.5]: return x + 1e+5\n", "python"),
        ("def f():\n    try: pass\n    except A, B: pass\n", "python"),
        ("def f():\n    return (a.\nb)\n", "python"),
        ("import module java.base;\nvoid f() {}", "java"),
        ("class f { f(int x) { check(x); super(x); } }", "java"),
        (
            "class A { int f(Object o) { return switch (o) { case a.B(int z) when z > 1 -> z; default -> 0; }; } }",
            "java",
        ),
        ('class A { String s = """\n /** no\n void g() {\n """; void f() {} /* */ }', "java"),
    ],
)
def test_new_and_unusual_syntax_reads(text, language):
    assert [function.short_name for function in read(text, language)] == ["f"]


@pytest.mark.parametrize(
    ("raw", "language", "cause"),
    [
        (b"x = 1\ndef f(:\n", "python", "syntax error at line 2"),
        (b"def f():\n    x = 1\n  y = 2\n", "python", "syntax error at line 3"),
        (b"class A {\n void f( {}\n}", "java", "syntax error at line 2"),
        (b"\x00\x01", "python", "binary"),
        (b'class A { String s = "\xe9"; }', "java", "cannot be decoded"),
        (b"# coding: nonsense\n", "python", "cannot be decoded"),
        (b"# coding: hex\n", "python", "cannot be decoded"),
        (b"class A {" * 200 + b"}" * 200, "java", "nested deeper"),
    ],
)
def test_bad_input_names_its_cause(raw, language, cause):
    with pytest.raises(FileError, match=f"^bad: .*{cause}"):
        functions_in(decode_source(raw, "bad", language))


def test_size_limit():
    with pytest.raises(FileError, match="limit of 10 MB"):
        decode_source(b"#" * (MAX_FILE_BYTES + 1), "big", "python")


def test_fragments():
    (constructor,) = functions_in_fragment(decode_source(b"public Box(int side) { this.side = side; }", "-", "java"))
    assert (constructor.name, constructor.start) == ("Box", (1, 0))
    (method,) = functions_in_fragment(decode_source(b"    def area(self):\n        return 1\n", "-", "python"))
    assert (method.name, method.start) == ("area", (1, 4))


@pytest.mark.parametrize(
    "code",
    ['def f():\n    u"""Secret \\N."""\n    print "x"', 'def f(:\n    """Secret."""\n    return (', '"""Secret."""'],
)
def test_a_data_row_never_shows_its_comment(code):
    assert "Secret" not in lone_function(code, "python").code


@pytest.mark.parametrize("module", [inspect, json.decoder, textwrap])
def test_agrees_with_cpython(module):
    nodes = ast.walk(ast.parse(Path(module.__file__).read_bytes()))
    expected = {(n.name, n.lineno, ast.get_docstring(n)) for n in nodes if isinstance(n, ast.FunctionDef)}
    assert {(f.short_name, f.line, f.doc) for f in functions_in(read_source(module.__file__))} == expected


def test_a_long_function_keeps_signature_calls_and_result():
    filler = "".join(f"    value_{n} = {n} + offset\n" for n in range(300))
    (function,) = read(f"def total(offset):\n{filler}    publish(offset)\n{filler}    return offset * 2\n")
    short = squeeze(excerpt(function, 60))
    assert short.startswith("def total(offset):") and short.endswith("return offset * 2")
    assert "publish(offset)" in short and GAP in short and len(short) < 300


def test_an_excerpt_only_ever_blanks():
    chance = random.Random(0)
    functions = [*functions_in(read_source(inspect.__file__)), *read("def f(): return [" + "1, " * 9000 + "]")]
    for function in functions:
        budget = chance.randint(30, 200)
        short = excerpt(function, budget)
        assert all(new in (old, " ", GAP) for old, new in zip(function.code, short, strict=True))
        assert len(short.replace(GAP, "").split()) <= budget + 1
        assert function.short_name in short


@pytest.mark.parametrize(
    ("language", "code"),
    [("python", "def f(a):\n    a.b = g(a).c[0] + 1"), ("java", "void f(A a) { a.b = g(a).c[0] + 1; }")],
)
def test_operands_and_receivers_are_expressions_too(language, code):
    function = lone_function(code, language)
    found = {function.code[start:end] for start, end in expression_spans(function)}
    assert found >= {"a.b", "g(a)", "g(a).c", "g(a).c[0]", "g(a).c[0] + 1", "0", "1"}


@pytest.mark.parametrize("word", ["when", "record", "sealed", "module", "with", "open"])
def test_a_contextual_keyword_may_name_a_java_variable_or_label(word):
    body = "for (A W = this.W; W != null; W = W.next) {} for (A W : all) {} W: for (;;) { break W; }"
    code = f"class A {{ void f(A W) {{ {body} switch (x) {{ case B b when b.ok() -> g(); }} }} }}".replace("W", word)
    (function,) = functions_in(decode_source(code.encode(), "A.java", "java"))
    assert function.parameters[0].name == word
