"""Whatever the model says and however the file is laid out, only doc comments change."""

import ast
import re
import shutil
import subprocess
from itertools import cycle

import pytest
from comments.scripted import Scripted, run_write
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from codegloss.api.check import Checker
from codegloss.source.parsing import functions_in
from codegloss.source.reading import read_source

HOSTILE = [
    *('"""', "'''", '"', "\\", "\\N{", "\\u002a/", "\\u000a", "\\x", "*/", "/**", "*", "/", "{@code", "}", "@param"),
    *(
        "@deprecated",
        "<b>",
        "&",
        "\n",
        "\r",
        "\0",
        "\x1b[2J",
        "\u2028",
        "\u202e",
        "\ud800",
        "é",
        "日本",
        "😀",
        " ",
        ">>>",
    ),
    *("Args:", "Returns:", ":param x:", "-----", "# coding: utf-16", "word", "averyveryveryveryverylongword " * 3),
]
texts = st.lists(st.sampled_from(HOSTILE) | st.characters(), max_size=12).map("".join)
endings = st.lists(st.sampled_from(["\n", "\r\n"]), min_size=1, max_size=3)
PYTHON = [
    "def f(a, *b, c: 'x\\\\y' = 1): return a  # note",
    "def f(a):\n\t# type: (int) -> int\n\treturn a",
    "@wrap\nasync def f(\n\ta,  # ):\n):\n\n\tyield a",
    "class C:\n\tdef f(self, a):\n\t\tdef g(): raise Bad\n\t\treturn '''\n\t'''",
    "\fdef f(a): \\\n\tpass",
    "def f(a, b):\n\t'''Mine.\n\n\tArgs:\n\t\ta: Kept.\n\t'''",
    'def f(a, b):\n\tr"""Mine.\n\n\t:param a: Kept."""',
]
JAVA = [
    "\t<T> int f#(T a) throws Exception { return 1; }",
    "\t@Deprecated\n\t// note\n\tvoid f#(int... a) {} void g#() {}",
    '\tString s# = """\n\t/** x\n\t"""; void f#() {}',
    "\t/** Mine.\n\t * @param a kept */\n\tvoid f#(int a, int b) {}",
]
ENCODINGS = ["utf-8", "utf-8-sig", "latin-1", "cp1251", "shift_jis", "ascii"]
quick = settings(
    derandomize=True,
    deadline=None,
    max_examples=100,
    database=None,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)


def laid_out(text, indent, line_ends, final):
    lines = text.replace("\t", indent).split("\n")
    whole = "".join(line + end for line, end in zip(lines, cycle(line_ends)))
    return whole if final else whole.rstrip("\r\n")


def without_docstrings(raw):
    tree = ast.parse(raw, type_comments=True)
    for node in ast.walk(tree):
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
            assert ">>>" not in (ast.get_docstring(node) or "")
            node.body = node.body[ast.get_docstring(node) is not None :]
    return ast.dump(tree)


def document(file, old, summary, description, **options):
    """Write everything, check what holds in any language, and return the new bytes."""
    file.write_bytes(old)
    options |= {"everything": True, "sections": True, "update": True}
    run_write(file, Scripted(summary, description), **options)
    new = file.read_bytes()
    assert all(function.doc for function in functions_in(read_source(file)))
    printing = iter(new)
    assert all(byte in printing for byte in re.sub(rb"[ \t]|\\\r?\n", b"", old)), "an old byte is gone"
    assert (b"\r" in old or b"\r" not in new) and new.endswith(b"\n") == old.endswith(b"\n")
    assert not list(Checker([file]).exact())
    run_write(file, Scripted(summary, description), **options)
    assert file.read_bytes() == new
    return new


@quick
@given(
    st.lists(st.sampled_from(PYTHON), min_size=1, max_size=3),
    st.tuples(st.sampled_from(["\t", "  ", "    "]), endings, st.booleans()),
    st.sampled_from(ENCODINGS),
    st.sampled_from(["google", "numpy", "sphinx"]),
    texts,
    texts,
)
def test_python_stays_the_same_program(project, pieces, layout, encoding, style, summary, description):
    cookie = "" if encoding.startswith("utf-8") else f"# coding: {encoding}\n"
    old = laid_out(cookie + "\n".join(pieces), *layout).encode(encoding)
    new = document(project / "sample.py", old, summary, description, style=style)
    assert without_docstrings(new) == without_docstrings(old)


def java_class(name, pieces):
    return f"class {name} {{\n" + "\n".join(piece.replace("#", str(n)) for n, piece in enumerate(pieces)) + "\n}"


@quick
@given(
    st.lists(st.sampled_from(JAVA), min_size=1, max_size=3),
    st.tuples(st.sampled_from(["\t", "  "]), endings, st.booleans()),
    texts,
    texts,
)
def test_java_gains_only_comments(project, pieces, layout, summary, description):
    old = laid_out(java_class("Sample", pieces), *layout).encode()
    new = document(project / "Sample.java", old, summary, description)
    assert new.isascii() and b"\\u" not in new
    assert new.count(b"*/") == len(functions_in(read_source(project / "Sample.java")))


@pytest.mark.skipif(not shutil.which("javac"), reason="needs javac")
def test_javac_finds_no_fault_in_hostile_comments(project):
    for number, text in enumerate(HOSTILE):
        file = project / f"Sample{number}.java"
        file.write_text(java_class(file.stem, JAVA[:1]).replace("class", "/** Mine. */ final class"))
        run_write(file, Scripted(f"{text} a{text}", f"{text}b {text}"), everything=True, sections=True)
    done = subprocess.run(["javac", "-Xdoclint:all", "-d", "out", *project.glob("*.java")], capture_output=True)
    assert (done.returncode, done.stderr) == (0, b"")
