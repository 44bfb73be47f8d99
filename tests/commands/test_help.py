import shlex
import subprocess
import sys
from importlib.metadata import version

import pytest
from typer.main import get_command

from codegloss.cli import app
from codegloss.cli.examples import EXAMPLES

COMMANDS = get_command(app).commands


@pytest.mark.parametrize("name", COMMANDS)
def test_help_shows_examples_that_the_command_accepts(name, command):
    shown = [line.strip() for line in command(name, "--help").stdout.splitlines()]
    for example in EXAMPLES[name]:
        assert f"codegloss {name} {example}" in shown
        words, parser = shlex.split(example.partition(" <")[0].partition(" >")[0]), COMMANDS[name]
        if hasattr(parser, "commands"):
            parser = parser.commands[words.pop(0)]
        assert not parser.make_context(name, words).args


@pytest.mark.parametrize(
    ("typed", "offered"),
    [("su", ["summarize"]), ("write --se", ["--sections"]), ("summarize --interpreter d", ["deletion"])],
)
def test_bash_completes(typed, offered, command):
    words = {"COMP_WORDS": f"codegloss {typed}", "COMP_CWORD": str(len(typed.split()))}
    assert command(_CODEGLOSS_COMPLETE="complete_bash", **words).stdout.split() == offered


def test_help_imports_nothing_heavy():
    line = [sys.executable, "-X", "importtime", "-m", "codegloss", "--help"]
    imported = {row.split()[-1] for row in subprocess.run(line, capture_output=True, text=True).stderr.splitlines()}
    assert "typer" in imported and not imported & {"numpy", "onnxruntime", "tree_sitter", "torch", "httpx"}


def test_the_short_options_and_whole_descriptions(command):
    assert command("--version").stdout == f"codegloss {version('codegloss')}\n"
    listed = command("-h").stdout.partition("Commands:")[2]
    assert "summarize" in listed and "..." not in listed


@pytest.mark.parametrize(
    ("line", "advice"),
    [
        ("summarize a.py::f", "only `explain` and `similar` take FILE::NAME"),
        ("explain f", "name a function as FILE::NAME"),
        ("search retry request", "give the query first, in quotes"),
        ("write a.py --dry-run", "use --diff"),
    ],
)
def test_a_newcomers_slip_gets_advice(line, advice, tree, command):
    tree({"a.py": "def f():\n    return 1\n"})
    done = command(*line.split())
    assert done.returncode == 2 and advice in done.stderr
