"""The commands, as a user runs them, on the real models."""

import email.utils
import gzip
import json
import os
import signal
import subprocess
import sys
from functools import partial
from pathlib import Path

import pytest

import codegloss
from codegloss.runtime.folders import BASE_FILES, BASES, download

FILES = {
    "files.py": '''
        def count_lines(path):
            """Bake a pie."""
            with open(path) as file:
                return sum(1 for _ in file)
    ''',
    "Stack.java": """
        class Stack {
            Object pop(int depth) {
                if (items.isEmpty()) throw new IllegalStateException("empty stack");
                return items.remove(items.size() - depth);
            }
        }
    """,
}
SMALL = ("--model", "small")


def records(done):
    return [json.loads(line) for line in done.stdout.splitlines()]


def test_the_default_model_summarizes_both_languages(tree, command):
    root = tree(FILES)
    done = command("summarize", ".", "--format", "jsonl", "--sections")
    pop, count = records(done)
    assert (done.returncode, pop["path"], pop["name"], pop["line"]) == (0, "Stack.java", "Stack.pop", 2)
    assert "lines" in count["summary"] and "pie" not in count["summary"]
    assert "stack" in pop["summary"].lower()
    assert [(part["kind"], part["name"]) for part in pop["descriptions"]] == [
        ("param", "depth"), ("returns", ""), ("raises", "IllegalStateException"),
    ]  # fmt: skip
    for record in (pop, count):
        assert 0 < record["confidence"] < 1 and record["focuses"]
        for focus in record["focuses"]:
            (line, start), (_, end) = focus["start"], focus["end"]
            assert (root / record["path"]).read_text().split("\n")[line - 1][start:end] == focus["text"]
            assert all(word in record["draft"].lower() for word in focus["words"])


def test_python_api_standard_input_and_table_agree(tree, command):
    file = tree(FILES) / "files.py"
    (summary,) = codegloss.summarize(file, model="small", cache=False)
    assert codegloss.summarize_text(file.read_text(), "python", model="small")[0].summary == summary.summary
    done = command("summarize", "-", "--language", "python", *SMALL, stdin=file.read_text())
    assert done.stdout.split("\n")[1].split(maxsplit=3)[1::2] == ["count_lines", summary.summary]


def test_bad_files_are_named_and_the_rest_is_done(tree, command):
    root = tree(FILES | {"broken.py": "def f(:\n", "image.py": b"\x89PNG\0", "\x1b[31m.py": "def (", "notes.txt": ""})
    (root / "empty").mkdir()
    done = command("summarize", ".", "missing", "empty", "notes.txt", "--format", "jsonl", *SMALL)
    assert (done.returncode, len(records(done))) == (2, 2)
    assert [line for line in done.stderr.splitlines() if line.startswith("error")] == [
        "error: \\x1b[31m.py: syntax error at line 1",
        "error: broken.py: syntax error at line 1",
        "error: image.py: binary or UTF-16 content, not source text",
        "error: missing: No such file or directory",
        "error: empty: no Python or Java files here, or all are ignored",
        "error: notes.txt: not a Python or Java file",
    ]


@pytest.mark.parametrize(
    ("configuration", "arguments", "cause"),
    [
        ("", ["-"], "needs --language"),
        ("", [".", "--model", "nowhere"], "no such folder"),
        ("", [".", "--model", "."], "neither a model"),
        ("model = 'http://127.0.0.1:9/v1'", ["."], "cannot name a model URL"),
        ("threads = 'two'", ["."], "codegloss.toml: threads must be"),
        ("colour = 1", ["."], "unknown setting 'colour'"),
    ],
)
def test_bad_usage(tree, command, configuration, arguments, cause):
    tree(FILES | {"codegloss.toml": configuration})
    done = command("summarize", *arguments)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    assert cause in done.stderr


def test_configuration_gives_defaults(tree, command):
    tree(FILES | {"pyproject.toml": "[tool.codegloss]\nmodel = 'small'\nformat = 'jsonl'\nexclude = ['*.java']\n"})
    assert [record["name"] for record in records(command("summarize", "."))] == ["count_lines"]


def test_first_use_offline_then_a_folder_then_a_damaged_cache(tree, command):
    root = tree(FILES)
    offline = {"CODEGLOSS_CACHE": str(root / ".cache"), "HF_HOME": str(root / ".hub"), "HF_HUB_OFFLINE": "1"}
    done = command("summarize", "files.py", *SMALL, **offline)
    assert done.returncode == 2 and "--model FOLDER" in done.stderr

    (root / ".base").mkdir()
    for name in BASE_FILES:
        (root / ".base" / name).symlink_to(download(*BASES["small"]) / name)
    first = command("summarize", "files.py", "--model", ".base", **offline)
    assert first.returncode == 0 and "count_lines" in first.stdout

    for file in [*(root / ".cache").glob("*.sqlite"), *(root / ".cache").rglob("weights.bin")]:
        with file.open("r+b") as opened:
            opened.write(b"damage" * 1000)
    again = command("summarize", "files.py", "--model", ".base", **offline)
    assert (again.returncode, again.stdout) == (0, first.stdout) and "Preparing" in again.stderr


def test_a_second_run_loads_no_model_and_no_run_loads_pytorch(tree):
    script = "import codegloss, sys; codegloss.summarize('.', model='small')\n"
    script += "print(*{'torch', 'onnxruntime'} & {*sys.modules})"
    root = tree({"a.py": f"def unique():\n    return '{os.urandom(8).hex()}'\n"})
    loaded = [subprocess.check_output([sys.executable, "-c", script], cwd=root, text=True).split() for _ in range(2)]
    assert loaded == [["onnxruntime"], []]


@pytest.mark.parametrize(
    ("stop", "code"), [(lambda p: p.send_signal(signal.SIGINT), 130), (lambda p: p.stdout.close(), 141)]
)
def test_interruption_and_closed_pipe(stop, code):
    line = [sys.executable, "-m", "codegloss", "summarize", Path(email.utils.__file__).parent, "--no-cache", *SMALL]
    listen = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)  # a background job inherits Ctrl-C as ignored
    with subprocess.Popen(
        line, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, preexec_fn=listen
    ) as process:
        assert process.stdout.readline()
        stop(process)
        assert process.wait() == code
        assert "Traceback" not in process.stderr.read()


def test_predict_uses_other_rows_only_when_asked(tmp_path, command):
    code = 'def get_{0}(self):\n    """Fetch the {0} from the zorblat registry."""\n    return self.api.call("{0}")'
    rows = [{"repo": "a/b", "language": "python", "code": code.format(name)} for name in ("user", "group", "role")]
    (tmp_path / "rows.jsonl.gz").write_bytes(gzip.compress("\n".join(map(json.dumps, rows)).encode()))
    alone, helped = (records(command("predict", "rows.jsonl.gz", *SMALL, *more)) for more in ([], ["--context"]))
    assert list(alone[0]) == ["summary", "draft", "confidence", "prompt_tokens", "draft_tokens"]
    assert not any("zorblat" in row["summary"] for row in alone)
    assert helped[1]["summary"] == "Fetch the group from the zorblat registry."


def test_a_malformed_row_is_named_by_its_line(tree, command):
    tree({"rows.jsonl": '{"code": "x", "language": "java"}\n\n{"code": "x", "language": "go"}\n'})
    done = command("predict", "rows.jsonl")
    assert done.returncode == 2 and done.stderr.startswith("error: rows.jsonl: line 3: the language must be")
