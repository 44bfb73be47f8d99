import gzip
import json

import pytest

from codegloss.errors import FileError
from codegloss.evaluation.datasets import Row, read_predictions, read_rows

FULL = {
    "repo": "a/b",
    "path": "b.py",
    "func_name": "f",
    "language": "Python",
    "code": "def f():\u2028 pass",
    "docstring": "Do it.",
    "docstring_tokens": ["Do", "it", "."],
    "peers": {"other": "Does it ."},
}


@pytest.mark.parametrize(("name", "pack"), [("rows.jsonl", bytes), ("rows.jsonl.gz", gzip.compress)])
def test_rows_are_read_despite_a_bom_crlf_and_blank_lines(tmp_path, name, pack):
    text = f'\ufeff{json.dumps(FULL, ensure_ascii=False)}\r\n\r\n{{"code": "x", "reference": "An x", "repo": null}}'
    (tmp_path / name).write_bytes(pack(text.encode()))
    assert read_rows(tmp_path / name, language="java") == [
        Row(1, "a/b", "b.py", "f", "python", FULL["code"], "Do it.", "Do it .", {"other": "Does it ."}),
        Row(3, "", "", "", "java", "x", "", "An x"),
    ]


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ('{"code": "x"', "not JSON"),
        ('["code"]', "one JSON object"),
        ("{}", 'no "code"'),
        ('{"code": 1}', '"code" must be a string'),
        ('{"code": "x", "docstring_tokens": [1]}', "a list of strings"),
        ('{"code": "x", "peers": {"a": null}}', "an object of strings"),
        ('{"code": "\\ud800"}', "surrogate"),
        pytest.param("[" * 100_000, "", id="deep"),
    ],
)
def test_a_malformed_row_is_named_by_its_line(tmp_path, row, cause):
    (tmp_path / "rows.jsonl").write_text(f'{{"code": "x"}}\n{row}\n')
    with pytest.raises(FileError, match=f"rows.jsonl: line 2: .*{cause}"):
        read_rows(tmp_path / "rows.jsonl")


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.jsonl", b"\xff\xfe{\x00", "not UTF-8"),
        ("a.jsonl.gz", b"{}", "Not a gzipped file"),
        ("a.jsonl.gz", gzip.compress(b'{"code": "x"}\n', mtime=0)[:-9], "ended before"),
        ("a.jsonl", None, "No such file"),
    ],
)
def test_an_unreadable_file_is_named_with_the_cause(tmp_path, name, content, cause):
    if content:
        (tmp_path / name).write_bytes(content)
    with pytest.raises(FileError, match=f"{name}: .*{cause}"):
        read_rows(tmp_path / name)


def test_drafts_count_only_if_every_row_has_one(tmp_path):
    path = tmp_path / "out.jsonl"
    path.write_text('{"summary": "A.", "draft": ""}\n')
    assert read_predictions(path) == {"summary": ["A."], "draft": [""]}
    path.write_text('{"summary": "A.", "draft": "a"}\n{"summary": "B."}\n')
    assert read_predictions(path) == {"summary": ["A.", "B."]}


def test_a_blank_line_of_plain_text_is_an_empty_prediction(tmp_path):
    (tmp_path / "out.txt").write_bytes(b"A.\r\n\r\nC.\r\n")
    assert read_predictions(tmp_path / "out.txt") == {"summary": ["A.", "", "C."]}
