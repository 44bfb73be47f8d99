"""Give one function in ten the comment of another in its file, and count what `codegloss check` finds.

python benchmarks/mismatch.py FOLDER... [--functions N] [--seed S] [-- options of codegloss check]
"""

import argparse
import json
import random
import subprocess
import sys
import tempfile
from pathlib import Path

from codegloss.comments.edits import Edit, apply_edits
from codegloss.comments.prose import summary_of
from codegloss.errors import FileError
from codegloss.source.parsing import functions_in
from codegloss.source.reading import read_source
from codegloss.source.walk import source_files

FUNCTIONS_IN_A_FILE = range(3, 41)  # documented ones; a few huge files would otherwise make up the sample


def corrupt(path, copy, chance):
    """Copy a file with some comments replaced. Return, by line, whether each documented function's was."""
    source = read_source(path)
    functions = functions_in(source)
    summaries = {each: summary for each in functions if (summary := summary_of(each.doc or "", each.language))}
    if len(summaries) not in FUNCTIONS_IN_A_FILE:
        return {}
    edits = {}
    for function, summary in summaries.items():
        donors = [other for other, theirs in summaries.items() if theirs != summary]
        if chance.random() < 0.1 and donors:
            edits[function] = Edit(*function.doc_span, source.text[slice(*chance.choice(donors).doc_span)])
    copy.write_bytes(apply_edits(source, edits.values()))
    pairs = zip(functions, functions_in(read_source(copy)), strict=True)
    return {(str(copy), now.line): was in edits for was, now in pairs if was in summaries}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--functions", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=0)
    split = sys.argv.index("--") if "--" in sys.argv else len(sys.argv)
    arguments = parser.parse_args(sys.argv[1:split])
    chance, files, wrong = random.Random(arguments.seed), sorted(source_files(arguments.folders)), {}
    chance.shuffle(files)
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "pyproject.toml").touch()
        for number, path in enumerate(files):
            try:
                wrong |= corrupt(path, Path(folder, f"{number}_{path.name}"), chance)
            except FileError as error:
                print(error, file=sys.stderr)
            if len(wrong) >= arguments.functions:
                break
        command = [sys.executable, "-m", "codegloss", "check", "--format", "jsonl", *sys.argv[split + 1 :], folder]
        done = subprocess.run(command, stdout=subprocess.PIPE)
    if done.returncode > 1:
        sys.exit("codegloss check failed")
    findings = map(json.loads, done.stdout.splitlines())
    flagged = {(each["path"], each["line"]) for each in findings if each["rule"] == "mismatch"}
    for label, kind in (("found", True), ("false alarms", False)):
        places = {place for place, is_wrong in wrong.items() if is_wrong == kind}
        print(f"{label}: {len(places & flagged)} of {len(places)} ({len(places & flagged) / len(places):.1%})")


if __name__ == "__main__":
    main()
