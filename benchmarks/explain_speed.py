"""Time `explain` with each interpreter, and count what the words of the final sentences rest on.

The model and the project's index are loaded first; no result comes from a cache.
"""

import statistics
import time
from collections import Counter
from dataclasses import replace

from function_sample import in_time, parser, sample

from codegloss.api.explain import explanations


def main():
    options = parser(__doc__, functions=50)
    options.add_argument("--interpreters", nargs="+", default=["attention", "deletion"])
    options.add_argument("--processor-time", action="store_true", help="for a busy machine, with --threads 1")
    arguments = options.parse_args()
    clock = time.process_time if arguments.processor_time else time.perf_counter
    session, functions = sample(arguments)
    for function in functions:
        session.job(function)
    session.model.lanes(1)
    for interpreter in arguments.interpreters:
        session.settings = replace(session.settings, interpreter=interpreter, cache=False)
        seconds, bases = [], Counter()
        started = clock()
        for explanation in in_time(explanations(session, functions), arguments.minutes):
            seconds.append(clock() - started)
            bases.update(support.basis for support in explanation.summary_evidence)
            started = clock()
        shares = ", ".join(f"{basis} {count / bases.total():.0%}" for basis, count in bases.most_common())
        times = f"median {statistics.median(seconds):.2f} s, mean {statistics.mean(seconds):.2f} s"
        print(f"{interpreter}, {len(seconds)} functions: {times}; {bases.total()} words: {shares}", flush=True)


if __name__ == "__main__":
    main()
