"""`write` and `check` as a user runs them: output, exit codes, prompts and hooks."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
import yaml
from comments.scripted import Scripted, commit, git
from typer.testing import CliRunner

import codegloss
from codegloss.cli import app

BARE = "def add(a, b):\n    return a + b\n\n\ndef neg(a):\n    return -a\n"
DRIFTED = 'def add(a, b):\n    """Add numbers.\n\n    :param a: One.\n    """\n    return a + b\n'
PASTED = (
    'def send_mail(mail):\n    """Send mail."""\n    smtp(mail)\ndef drop(user):\n    """Send mail."""\n    rm(user)\n'
)


@pytest.fixture
def run(project, monkeypatch):
    """Run a command on `a.py` holding some text, with a model that doubts its summary of `neg`."""
    monkeypatch.setattr("codegloss.api.session.Session", lambda *_: Scripted(confidence={"neg": 0.01}))

    def run(text, command, typed=None):
        (project / "a.py").write_text(text)
        return CliRunner().invoke(app, [*command.split(), "."], input=typed, catch_exceptions=False)

    return run


def test_write_says_what_it_wrote_and_held_back(run):
    result = run(BARE, "write")
    assert (result.exit_code, result.stdout) == (0, "a.py:1: add: Compute the answer.\n")
    assert "Files changed: 1." in result.stderr
    assert "low confidence: 1" in result.stderr and Path("a.py").read_text().count('"""') == 2


def test_diff_and_check_change_nothing(run, project):
    assert [run(text, "write --check").exit_code for text in (DRIFTED, BARE)] == [0, 1]
    patch = run(BARE, "write --all --diff").stdout_bytes
    assert Path("a.py").read_text() == BARE and not Path(".codegloss").exists()
    git(project, "apply", given=patch)
    assert Path("a.py").read_text().count('"""') == 4


@pytest.mark.parametrize(
    ("typed", "docstrings", "ours"),
    [
        ("a\ns\n", ["Compute the answer."], 1),
        ("?\ns\ne\nFlips the sign\n", ["Flips the sign"], 0),
        ("a\nq\n", ["Compute the answer."], 1),
        ("", [], 0),
    ],
)
def test_interactive(run, typed, docstrings, ours):
    assert run(BARE, "write --all --interactive", typed).exit_code == 0
    assert Path("a.py").read_text().split('"""')[1::2] == docstrings
    assert sum(file.read_text().count('"doc"') for file in Path().glob(".codegloss/*")) == ours


@pytest.mark.parametrize("command", ["write", "write --all --check", "check"])
def test_a_bad_file_gives_exit_2(run, command):
    Path("bad\x1b.py").write_text("def (")
    result = run(BARE, command)
    assert result.exit_code == 2 and "bad\\x1b.py: syntax error" in result.stderr


@pytest.mark.parametrize(
    ("text", "options", "code"),
    [
        (DRIFTED, "", 1),
        (DRIFTED, "--write-baseline", 0),
        (BARE, "", 0),
        (BARE + DRIFTED.replace("a, b", "a"), "--fail-under 33", 0),
        (BARE + DRIFTED.replace("a, b", "a"), "--fail-under 34", 1),
        (PASTED, "", 0),
        (PASTED, "--fail-on-mismatch", 1),
    ],
)
def test_exit_codes_of_check(run, text, options, code):
    assert run(text, f"check {options}").exit_code == code


def test_every_format_and_the_python_call_agree(run):
    text = DRIFTED + PASTED
    records = [json.loads(line) for line in run(text, "check --format jsonl").stdout.splitlines()]
    wanted = [("missing-param", 1), ("mismatch", 10)]
    assert [(each["rule"], each["line"]) for each in records] == wanted
    assert [(each.rule, each.line) for each in codegloss.check(".")] == wanted
    results = json.loads(run(text, "check --format sarif").stdout)["runs"][0]["results"]
    assert [
        (each["ruleId"], each["locations"][0]["physicalLocation"]["region"]["startLine"]) for each in results
    ] == wanted
    lines = run(text, "check --coverage").stdout.splitlines()
    assert lines[0] == "a.py:1: missing-param: add: parameter `b` is not documented"
    assert [line.partition(":")[0] for line in lines[2:]] == ["a.py", "total"]


@pytest.mark.parametrize("command", ["check --no-mismatch", "write --all --check"])
def test_exact_work_imports_no_model(project, command):
    (project / "a.py").write_text(BARE + DRIFTED)
    done = subprocess.run(
        [sys.executable, "-Ximporttime", "-m", "codegloss", *command.split(), "."], capture_output=True
    )
    assert done.returncode == 1 and b"codegloss.comments" in done.stderr and b"numpy" not in done.stderr


def test_the_hook_runs_under_pre_commit(project, tmp_path):
    manifest = Path(__file__).parents[2] / ".pre-commit-hooks.yaml"
    environment = os.environ | {
        "PRE_COMMIT_HOME": str(tmp_path / "home"),
        "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
    }

    def pre_commit(*arguments):
        command = [sys.executable, "-m", "pre_commit", *arguments]
        return subprocess.run(command, env=environment, capture_output=True, text=True)

    # Run from this environment, to spare pre-commit a download of every dependency.
    hooks = [
        hook | {"language": "system", "language_version": "default"} for hook in yaml.safe_load(manifest.read_text())
    ]
    (project / ".pre-commit-config.yaml").write_text(yaml.dump({"repos": [{"repo": "local", "hooks": hooks}]}))
    (project / "a.py").write_text(DRIFTED.replace("a, b", "first"))
    commit(project)
    assert pre_commit("validate-manifest", manifest).returncode == 0
    assert "renamed-param" in pre_commit("run", "codegloss-check", "--all-files").stdout
    assert "files were modified" in pre_commit("run", "codegloss-write", "--all-files").stdout
    assert pre_commit("run", "--all-files").returncode == 0


def test_write_names_the_lines_as_they_now_are_and_check_names_a_file(run):
    assert [line.split(":")[1] for line in run(BARE, "write --all").stdout.splitlines()] == ["1", "6"]
    assert "a.py would change" in run(BARE, "write --check").stderr
    assert "low confidence: 1" in run("def neg(a):\n    return -a\n", "write --check").stderr


def test_write_follows_the_projects_quotes(run):
    run("def one():\n    '''Give one.'''\n    return 1\n" + BARE, "write")
    assert "    '''Compute the answer.'''\n" in Path("a.py").read_text()
