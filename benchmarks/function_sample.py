"""The command line and the random sample of functions that the interpreters' benchmarks share."""

import argparse
import random
import time
from itertools import takewhile, zip_longest

from codegloss.api.session import Session
from codegloss.api.summarize import functions_under
from codegloss.errors import ignore
from codegloss.settings import Settings


def parser(description, functions):
    options = argparse.ArgumentParser(description=description, formatter_class=argparse.RawDescriptionHelpFormatter)
    options.add_argument("folders", nargs="+", help="source trees that the model was not trained on")
    options.add_argument("--functions", type=int, default=functions)
    options.add_argument("--minutes", type=float, default=float("inf"), help="stop early, and report on fewer")
    options.add_argument("--model", default="default")
    options.add_argument("--threads", type=int, default=2)
    options.add_argument("--context", action=argparse.BooleanOptionalAction, default=True)
    options.add_argument("--seed", type=int, default=0)
    return options


def sample(arguments):
    """Return a session, and functions with bodies drawn from each language in turn."""
    settings = Settings(arguments.model, context=arguments.context, threads=arguments.threads)
    by_language = {}
    for function in functions_under(arguments.folders, (), ignore):
        if function.code[function.body_start :].strip(" \t\n;{}"):
            by_language.setdefault(function.language, []).append(function)
    for functions in by_language.values():
        random.Random(arguments.seed).shuffle(functions)
    mixed = [function for turn in zip_longest(*by_language.values()) for function in turn if function]
    return Session(settings, arguments.folders), mixed[: arguments.functions]


def in_time(functions, minutes):
    deadline = time.monotonic() + 60 * minutes
    return takewhile(lambda _: time.monotonic() < deadline, functions)
