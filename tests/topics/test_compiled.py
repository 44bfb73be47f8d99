"""`.pyc` files: read as data, whatever they hold."""

import dis
import importlib.util
import json
import marshal
import py_compile
import shutil
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import codegloss
from codegloss.source.compiled import read_compiled
from codegloss.source.marshalled import unmarshal
from codegloss.source.parsing import functions_in
from codegloss.source.reading import read_source
from codegloss.topic_model.opcodes import THIS_PYTHON, instruction_set, opcode_names
from codegloss.topic_model.shipped import SHIPPED

CASES = Path(__file__).parents[1] / "cases" / "compiled"
SAMPLE = (CASES / "sample-3.12.hex").read_text()


def pyc(source, target):
    return Path(py_compile.compile(str(source), str(target), doraise=True))


def test_a_file_without_source_is_labelled_and_never_run(project, command):
    source = project / "app/net/client.py"
    source.write_text("open('ran', 'w')\n" + source.read_text())
    pyc(source, project / "client.pyc")
    source.unlink()
    rows = list(map(json.loads, command("topics", "client.pyc", "--format", "jsonl").stdout.splitlines()))
    assert [(row["name"], row["line"]) for row in rows] == [("Client.open_connection", 8), ("Client.close_socket", 14)]
    assert all("socket" in row["topics"][0]["words"] for row in rows)
    assert not (project / "ran").exists()


@pytest.mark.parametrize("version", ["3.8", "3.10", "3.11", "3.12", "3.13", "3.14", "3.15"])
def test_each_versions_file_gives_what_the_source_does(version, tmp_path):
    (file := tmp_path / "sample.pyc").write_bytes(bytes.fromhex((CASES / f"sample-{version}.hex").read_text()))
    compiled = read_compiled(file)
    expected = functions_in(read_source(CASES / "sample.py"))
    assert compiled.python == version
    assert [(each.name, each.line, each.owner, each.doc) for each in compiled.functions] == [
        (each.name, each.line, each.owner, each.doc) for each in expected
    ]
    assert all(word in compiled.functions[0].code for word in ("host", "create_connection", "timeout", "greeting"))
    assert "Dial" not in compiled.functions[0].code


def test_annotations_and_type_aliases_are_not_functions(tmp_path):
    (source := tmp_path / "typed.py").write_text("type Row = list[int]\ndef first[T: Row](row: T) -> int: ...\n")
    assert [each.name for each in read_compiled(pyc(source, tmp_path / "typed.pyc")).functions] == ["first"]


def test_the_reader_agrees_with_the_interpreter():
    code = compile(Path(json.decoder.__file__).read_text(), "decoder.py", "exec")
    _, read = unmarshal(importlib.util.MAGIC_NUMBER + bytes(12) + marshal.dumps(code))
    assert (read.bytecode, read.names, len(read.constants)) == (code.co_code, code.co_names, len(code.co_consts))


@settings(max_examples=200, derandomize=True, deadline=None)
@given(st.lists(st.tuples(st.integers(0, 9999), st.integers(0, 255)), max_size=3), st.integers(0, 3000))
def test_damage_gives_functions_or_a_clear_error(tmp_path_factory, changes, cut):
    raw = bytearray.fromhex(SAMPLE)
    for place, value in changes:
        raw[place % len(raw)] = value
    (file := tmp_path_factory.getbasetemp() / "damaged.pyc").write_bytes(raw if cut % 2 else raw[:cut])
    errors = []
    profiles = codegloss.topics(file, on_error=errors.append)
    assert not (errors and profiles)
    assert all(error.path == str(file) and "compiled" in error.cause for error in errors)
    assert all(0 < profile.topics[0].weight <= 1 for profile in profiles)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "not a compiled Python file"),
        (b"\x03\xf3\r\n" + bytes(20), "other than 3.8 to 3.15"),
        (bytes.fromhex(SAMPLE)[:200], "truncated"),
        (bytes.fromhex(SAMPLE)[:16] + b")\x01" * 5000, "damaged"),
        (bytes.fromhex(SAMPLE)[:16] + b"(\xff\xff\xff\x7f", "damaged"),
    ],
    ids=["empty", "python 2", "cut", "deep", "huge"],
)
def test_a_bad_file_is_named_and_the_others_are_done(project, tree, content, cause):
    tree({"bad.pyc": content})
    errors = []
    assert len(codegloss.topics("bad.pyc", "app", on_error=errors.append)) == 4
    assert [(error.path, cause in error.cause) for error in errors] == [("bad.pyc", True)]


def test_arithmetic_keeps_its_operator_and_caches_are_dropped():
    names = opcode_names(compile("a.x + b * c", "", "eval").co_code)
    assert [name for name in names if "BINARY" in name] == ["BINARY_OP *", "BINARY_OP +"]
    assert "CACHE" not in names


def test_the_opcode_model_reads_instructions_and_no_names(project, tree):
    model = shutil.copytree(SHIPPED, project / "model") / "topics.json"
    model.write_text(json.dumps(json.loads(model.read_text()) | {"python": THIS_PYTHON}))
    tree({"m.py": "def a(x, y): return x * y - x\ndef sql(table, row): return table * row - table\ndef c(): yield\n"})
    first, renamed, other = codegloss.topics(pyc("m.py", "m.pyc"), opcodes=True, topic_model="model")
    assert first.topics == renamed.topics != other.topics


def test_the_table_of_opcodes_agrees_with_the_interpreter():
    assert instruction_set(THIS_PYTHON) == (dis.opname[:256], [symbol for _, symbol in dis._nb_ops])


def test_the_shipped_opcode_model_reads_its_own_pythons_files_under_this_one(project, tree):
    tree({"old.pyc": bytes.fromhex((CASES / "sample-3.11.hex").read_text())})
    bytecodes = read_compiled("old.pyc").bytecodes
    assert {"RESUME", "PRECALL", "RETURN_VALUE"} <= set(opcode_names(bytecodes[0], "3.11"))
    assert len(codegloss.topics("old.pyc", opcodes=True)) == len(bytecodes)


def test_the_opcode_model_refuses_another_python(project, tree):
    tree({"old.pyc": bytes.fromhex((CASES / "sample-3.8.hex").read_text())})
    with pytest.raises(codegloss.CodeglossError, match="leave out --opcodes"):
        codegloss.topics("old.pyc", opcodes=True)
