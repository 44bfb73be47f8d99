import shlex
import subprocess
import sys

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
