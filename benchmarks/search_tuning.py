"""Choose search's settings on the corpus's validation projects.

The queries in search_queries.jsonl are model-written: half paraphrase what a function does, and half are as terse as a
web search. Each is ranked against the other queries' functions and a random draw from the same projects.
"""

import argparse
import json
import random
from dataclasses import replace
from pathlib import Path

import numpy as np

from codegloss.retrieval.encoder import FOLDER, Encoder
from codegloss.retrieval.lexical import Lexical, bag_of
from codegloss.retrieval.passages import Passage
from codegloss.training.pairs import decode, read_projects

WEIGHTS = (0, 0.1, 0.2, 0.3, 0.5, 0.8)


def collection(corpus, size):
    """Return the queries and the functions; the first functions are the answers, in order."""
    wanted = list(map(json.loads, Path(__file__).with_name("search_queries.jsonl").read_text().splitlines()))
    functions = {
        (json.loads(rows[0])["repo"], pair.function.name, pair.summary): pair.function
        for rows in read_projects(corpus, "valid")
        for pair in decode(rows)
    }
    answers = [functions.pop((each["repo"], each["name"], each["summary"])) for each in wanted]
    return [each["query"] for each in wanted], answers + random.Random(0).sample(list(functions.values()), size)


def mean_reciprocal_rank(scores):
    return np.mean(1 / (scores >= scores.diagonal()[:, None]).sum(axis=1))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("encoders", type=Path, nargs="*", default=[FOLDER])
    parser.add_argument("--others", type=int, default=4000)
    arguments = parser.parse_args()
    queries, documented = collection(arguments.corpus, arguments.others)
    for view, functions in {"comments": documented, "none": [replace(each, doc=None) for each in documented]}.items():
        lexical = np.array(list(map(Lexical(list(map(bag_of, functions))).scores, queries)))
        print(f"{view}: BM25 alone {mean_reciprocal_rank(lexical):.3f}; by BM25's weight {WEIGHTS}:")
        for folder in arguments.encoders:
            encode = Encoder(folder)
            cosines = np.array(list(map(encode, queries))) @ np.array([encode(Passage.of(f).text) for f in functions]).T
            ranks = (f"{mean_reciprocal_rank(cosines + weight * lexical):.3f}" for weight in WEIGHTS)
            print(f"  {folder.name:12}", *ranks, flush=True)


if __name__ == "__main__":
    main()
