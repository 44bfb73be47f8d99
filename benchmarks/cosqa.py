"""Mean reciprocal rank on CoSQA through the command line, beside bm25s.

DATA holds functions.jsonl.gz (id, code) and queries.jsonl (query, answer). Each function becomes a file.
"""

import argparse
import gzip
import json
import os
import re
import subprocess
import sys
import tempfile
import textwrap
import time
from pathlib import Path

import numpy as np

from codegloss.source.parsing import lone_function
from codegloss.source.words import split_words

TOP = 1000  # an answer below it counts as 0
_DOCSTRING = re.compile(r'(?s)[uUrRbB]*("""|\'\'\').*?\1')


def without_docstring(code):
    return _DOCSTRING.sub("pass", code, count=1)


def with_codegloss(codes, queries):
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "code").mkdir()
        for number, code in enumerate(codes):
            Path(folder, "code", f"{number}.py").write_text(textwrap.dedent(code) + "\n")
        Path(folder, "queries.txt").write_text("\n".join(queries))
        command = f"search --queries queries.txt code --top {TOP} --format jsonl".split()
        environment = os.environ | {"CODEGLOSS_CACHE": f"{folder}/cache"}
        done = subprocess.run(
            [sys.executable, "-m", "codegloss", *command], cwd=folder, env=environment, stdout=subprocess.PIPE
        )
    files = [int(Path(json.loads(line)["path"]).stem) for line in done.stdout.splitlines()]
    return [list(dict.fromkeys(ranking)) for ranking in np.reshape(files, (len(queries), TOP)).tolist()]


def bm25s_tokens(texts):
    """Give it split identifiers, stems and stop words: each of them helps it."""
    import bm25s
    import Stemmer

    words = [" ".join(split_words(text)) for text in texts]
    return bm25s.tokenize(words, stopwords="en", stemmer=Stemmer.Stemmer("english"), show_progress=False)


def with_bm25s(codes, queries):
    import bm25s

    index = bm25s.BM25()
    texts = [f"{lone_function(code, 'python').short_name} " * 2 + code for code in codes]
    index.index(bm25s_tokens(texts), show_progress=False)
    asked = [re.sub(r"(?i)\bpython\b|\bhow\b", "", query) for query in queries]
    return index.retrieve(bm25s_tokens(asked), k=TOP, show_progress=False).documents.tolist()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    data = parser.parse_args().data
    functions = list(map(json.loads, gzip.decompress((data / "functions.jsonl.gz").read_bytes()).splitlines()))
    queries = list(map(json.loads, (data / "queries.jsonl").read_bytes().splitlines()))
    rows = {function["id"]: row for row, function in enumerate(functions)}
    answers, codes = [rows[each["answer"]] for each in queries], [each["code"] for each in functions]
    for view, texts in {"as published": codes, "no docstrings": list(map(without_docstring, codes))}.items():
        for name, rank in {"codegloss": with_codegloss, "bm25s": with_bm25s}.items():
            started = time.perf_counter()
            rankings = zip(rank(texts, [each["query"] for each in queries]), answers, strict=True)
            scores = [1 / (ranking.index(answer) + 1) if answer in ranking else 0 for ranking, answer in rankings]
            margin, seconds = 1.96 * np.std(scores) / len(scores) ** 0.5, time.perf_counter() - started
            print(f"{view:14} {name:10} {np.mean(scores):.3f} ± {margin:.3f} in {seconds:.0f} s", flush=True)


if __name__ == "__main__":
    main()
