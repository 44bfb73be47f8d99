"""Put the commands under stress, and print what happened and whether anything was lost.

python benchmarks/stress.py [CASE...]
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from codegloss.runtime.folders import ModelFolder
from codegloss.source.reading import MAX_FILE_BYTES

SMALL = ["--model", "small"]
FUNCTION = "def add_{0}(first, second):\n    return first + second * {0}\n"
READERS = [["summarize", *SMALL], ["write", "--all", *SMALL], ["check"], ["topics"], ["search", "add"]]


def start(*arguments, cache="cache"):
    command = [sys.executable, "-m", "codegloss", *map(str, arguments)]
    environment = os.environ | {"CODEGLOSS_CACHE": str(Path(cache).resolve())}
    return subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)


def finish(process):
    output, errors = process.communicate()
    assert "Traceback" not in errors and process.returncode in (0, 1, 2), (process.args, process.returncode, errors)
    return process.returncode, output, next((line[:110] for line in errors.splitlines() if "error" in line), "")


def run(*arguments, **options):
    return finish(start(*arguments, **options))[:2]


def project(name, files, functions):
    for number in range(files):
        (folder := Path(name, f"part{number // 500}")).mkdir(parents=True, exist_ok=True)
        codes = (FUNCTION.format(number * functions + each) for each in range(functions))
        (folder / f"module{number}.py").write_text("".join(codes))
    return name


def two_first_runs_share_a_cache():
    for command in (["summarize", project("both", 4, 5), *SMALL], ["search", "add", "both"]):
        first, second = (finish(each)[:2] for each in [start(*command, cache="new"), start(*command, cache="new")])
        yield f"{command[0]}: both equal a run alone: {first == second == run(*command) and first[0] == 0}"


def killed_while_preparing_or_indexing():
    commands = {
        "models/*.partial/weights.bin": ["summarize", project("few", 1, 3), *SMALL],
        "search.sqlite-wal": ["search", "add", project("many", 300, 5)],
    }
    for sign, command in commands.items():
        process = start(*command, cache="killed")
        while not any(file.stat().st_size > 500_000 for file in Path("killed").glob(sign)):
            assert process.poll() is None
            time.sleep(0.02)
        process.kill()
        yield f"{command[0]}: the next run equals an undisturbed one: {run(*command, cache='killed') == run(*command)}"


def unwritable_cache():
    """A file in the folder's place refuses even the superuser."""
    Path("blocked").touch()
    yield from every_command(project("plain", 1, 2), cache="blocked/cache")


def generated_file_of_5_mb():
    Path("table.py").write_text(FUNCTION.format(0) + "TABLE = [\n" + "    (1, 'entry', 2.5),\n" * 220_000 + "]\n")
    yield from every_command("table.py")


def nesting_of_10000_levels():
    Path("deep.py").write_text("def deep():\n    return " + "(" * 10_000 + "1" + ")" * 10_000 + "\n")
    Path("Deep.java").write_text("class Deep { void deep() " + "{" * 10_000 + "}" * 10_000 + "}\n")
    Path("Classes.java").write_text("class A {" * 10_000 + "void deep() {}" + "}" * 10_000 + "\n")
    for file in ("deep.py", "Deep.java", "Classes.java"):
        yield from every_command(file)


def one_line_of_5_mb():
    Path("line.py").write_text("def wide(first):\n    return [" + "first.size(), " * 360_000 + "]\n")
    yield from every_command("line.py")


def file_past_the_limit():
    Path("vast.py").write_text(FUNCTION.format(0) + "#" * MAX_FILE_BYTES)
    yield from every_command("vast.py")


def files_100000():
    name = project("huge", 100_000, 1)
    Path(name, "pyproject.toml").touch()
    one = Path(name, "part0/module0.py")
    for command in (["check", name], ["summarize", one, *SMALL], ["search", "add", name], ["search", "sum", name]):
        yield timed(command)


def every_command(path, **options):
    before = text_under(path)
    for command in READERS:
        yield f"{path}, {timed([*command, path], **options)}"
    after = iter(text_under(path))
    yield f"{path}: every byte is still there, in order: {all(byte in after for byte in before)}"


def text_under(path):
    return b"".join(file.read_bytes() for file in sorted(Path(path).rglob("*.py")) or [Path(path)])


def timed(command, **options):
    started = time.perf_counter()
    code, _, message = finish(start(*command, **options))
    return f"{command[0]}: exit {code} in {time.perf_counter() - started:.1f} s {json.dumps(message) * (code == 2)}"


CASES = [
    two_first_runs_share_a_cache,
    killed_while_preparing_or_indexing,
    unwritable_cache,
    generated_file_of_5_mb,
    nesting_of_10000_levels,
    one_line_of_5_mb,
    file_past_the_limit,
    files_100000,
]

if __name__ == "__main__":
    ModelFolder.find("small").base()
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        os.environ["XDG_DATA_HOME"] = scratch
        for case in CASES:
            for line in case() if case.__name__ in (sys.argv[1:] or [case.__name__]) else ():
                print(f"{case.__name__}: {line}", flush=True)
