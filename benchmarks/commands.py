"""Time every command and its Python call, cold and warm, with peak memory.

python benchmarks/commands.py FILE SMALL_TREE LARGE_TREE

Cold is a new process with an empty cache and a prepared model. Warm is the same command again, or a second call in the
same process. Each input is copied, so that it is a project of its own. Needs GNU time.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from codegloss.api.summarize import functions_under
from codegloss.comments.prose import summary_of
from codegloss.errors import ignore
from codegloss.runtime.folders import ModelFolder
from codegloss.runtime.prepare import prepared

QUERY = "retry a failed request"
CALL_TWICE = """
import json, sys, time
started = time.perf_counter()
import codegloss
name, model, *arguments = sys.argv[1:]
arguments = [arguments[0], arguments[1:]] if name == "evaluate" else arguments
options = {"on_error": print} if name in ("summarize", "check", "search", "similar", "topics") else {}
options |= {"model": model} if name in ("summarize", "explain", "check", "predict") else {}
for _ in range(2):
    getattr(codegloss, name)(*arguments, **options)
    print(time.perf_counter() - started, file=sys.stderr)
    started = time.perf_counter()
"""
# Each command's arguments, and the options that only the command line has.
COMMANDS = {
    "summarize": (["tree"], []),
    "explain": (["{function}"], []),
    "write": (["tree"], ["--diff"]),
    "check": (["tree"], []),
    "search": ([QUERY, "tree"], []),
    "similar": (["{function}", "tree"], []),
    "topics": (["tree"], []),
    "predict": (["rows.jsonl"], []),
    "evaluate": (["rows.jsonl", "names.txt"], ["--no-meteor"]),
    "corpus": (["tree"], ["--out", "corpus"]),
}
WITHOUT_A_CALL = ("write", "corpus")


def lay_out(path, scratch):
    """Copy the input, make a data set of it, and return its functions."""
    tree = scratch / "tree"
    tree.mkdir()
    (shutil.copytree if path.is_dir() else shutil.copy)(path, tree / path.name)
    (tree / "pyproject.toml").touch()
    functions = functions_under([tree], (), ignore)
    rows = (
        {"code": each.code, "language": each.language, "reference": summary_of(each.doc or each.name, each.language)}
        for each in functions
    )
    (scratch / "rows.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
    (scratch / "names.txt").write_text("".join(f"{each.short_name}\n" for each in functions))
    return functions


def run(arguments, scratch, environment):
    """Return the seconds, the peak memory in GB, and the lines on standard error."""
    line = ["time", "--quiet", "--format", "%e %M", sys.executable, *arguments]
    done = subprocess.run(line, cwd=scratch, env=environment, capture_output=True, text=True)
    if done.returncode not in (0, 1) or "Traceback" in done.stderr:
        sys.exit(f"{arguments[-3:]} failed: {done.stderr}")
    *errors, usage = done.stderr.splitlines()
    seconds, kilobytes = map(float, usage.split())
    return seconds, kilobytes * 1024 / 1e9, errors


def measure(name, interface, function, scratch, model):
    cache = Path(tempfile.mkdtemp(dir=scratch))
    (cache / "models").symlink_to(prepared(ModelFolder.find(model)).parent)
    environment = os.environ | {"CODEGLOSS_CACHE": str(cache), "CODEGLOSS_MODEL": model}
    arguments, options = COMMANDS[name]
    arguments = [each.format(function=f"{function.path}:{function.line}") for each in arguments]
    if interface == "python":
        _, peak, lines = run(["-c", CALL_TWICE, name, model, *arguments], scratch, environment)
        return *map(float, lines[-2:]), peak
    cold, warm = (run(["-m", "codegloss", name, *arguments, *options], scratch, environment) for _ in range(2))
    return cold[0], warm[0], cold[1]


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("inputs", type=Path, nargs="+")
    parser.add_argument("--commands", nargs="+", choices=COMMANDS, default=list(COMMANDS))
    parser.add_argument("--interfaces", nargs="+", choices=["command", "python"], default=["command", "python"])
    parser.add_argument("--model", default="default")
    arguments = parser.parse_args()

    print("| Functions | Command | Interface | Cold, s | Warm, s | Cold over warm | Peak, GB |\n" + "|---" * 7 + "|")
    for path in arguments.inputs:
        with tempfile.TemporaryDirectory() as scratch:
            functions = lay_out(path, Path(scratch))
            count, middling = len(functions), sorted(functions, key=lambda each: len(each.code))[len(functions) // 2]
            for name in arguments.commands:
                for interface in arguments.interfaces:
                    if interface == "command" or name not in WITHOUT_A_CALL:
                        cold, warm, peak = measure(name, interface, middling, Path(scratch), arguments.model)
                        cells = f"{cold:.2f}", f"{warm:.2f}", f"{cold / warm:.0f}x", f"{peak:.2f}"
                        print("|", " | ".join([str(count), name, interface, *cells]), "|", flush=True)


if __name__ == "__main__":
    main()
