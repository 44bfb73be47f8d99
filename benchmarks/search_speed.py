"""Time indexing and queries on a large tree, from the command line and from Python, beside bm25s.

One file of a temporary copy is edited, to time an update.
"""

import argparse
import os
import resource
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import bm25s
from cosqa import bm25s_tokens

import codegloss
from codegloss.api.summarize import functions_under
from codegloss.errors import ignore

QUERIES = ["parse a date", "retry a failed request", "escape html", "close the connection pool", "merge two maps"]


def seconds(work, *arguments, **options):
    started = time.perf_counter()
    work(*arguments, **options)
    return time.perf_counter() - started


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("trees", type=Path, nargs="+")
    trees = parser.parse_args().trees
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["CODEGLOSS_CACHE"], top = f"{scratch}/cache", Path(scratch, "tree")
        for tree in trees:
            shutil.copytree(tree, top / tree.name)

        def command(query):
            subprocess.run([sys.executable, "-m", "codegloss", "search", query, top], capture_output=True)

        def peak():
            return f"{resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1e6:.2f} GB"

        print(f"First query, with indexing: {seconds(command, QUERIES[0]):.1f} s, {peak()}", flush=True)
        print(f"Command line: {statistics.median(seconds(command, query) for query in QUERIES):.2f} s")
        calls = [seconds(codegloss.search, query, top, on_error=ignore) for query in QUERIES * 10]
        print(f"Python: first call {calls[0]:.2f} s, then {1000 * statistics.median(calls):.1f} ms")
        file = Path(codegloss.search(QUERIES[0], top, on_error=ignore)[0].path)
        file.write_bytes(file.read_bytes() + b"\n")
        print(f"Command line after an edit: {seconds(command, QUERIES[0]):.2f} s")

        started, index = time.perf_counter(), bm25s.BM25()
        functions = functions_under([top], (), ignore)
        index.index(
            bm25s_tokens([f"{each.name} {each.doc or ''} {each.code}" for each in functions]), show_progress=False
        )
        indexing = time.perf_counter() - started
        calls = [seconds(lambda q: index.retrieve(bm25s_tokens([q]), show_progress=False), q) for q in QUERIES * 10]
        print(f"bm25s on our parser: indexing {indexing:.1f} s, a query {1000 * statistics.median(calls):.1f} ms")
        print(f"{len(functions)} functions in {len({each.path for each in functions})} files")


if __name__ == "__main__":
    main()
