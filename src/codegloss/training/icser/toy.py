"""Made-up functions for the smoke preset, which downloads no corpus."""

from itertools import permutations

from codegloss.evaluation.datasets import Row

_THINGS = "order user file task page token frame rule event route image price"
_DEEDS = [
    ("count", "Count the {a}s of a {b}.", {"python": "len({b}.{a}s)", "java": "{b}.{a}s.size()"}),
    ("first", "Return the first {a} of a {b}.", {"python": "{b}.{a}s[0]", "java": "{b}.{a}s.get(0)"}),
    ("has", "Tell whether a {b} has any {a}.", {"python": "bool({b}.{a}s)", "java": "!{b}.{a}s.isEmpty()"}),
    ("save", "Store the {a} of a {b}.", {"python": "disk.write({b}.{a})", "java": "disk.write({b}.{a})"}),
]
_SHAPES = {
    "python": "def {verb}_{a}({b}):\n    return {result}",
    "java": "Object {verb}_{a}(Item {b}) {{ return {result}; }}",
}


def toy_rows(language: str) -> list[Row]:
    rows = []
    for a, b in permutations(_THINGS.split(), 2):
        for verb, summary, results in _DEEDS:
            code = _SHAPES[language].format(verb=verb, a=a, b=b, result=results[language].format(a=a, b=b))
            rows.append(Row(0, b, "", "", language, code, "", summary.format(a=a, b=b)))
    return rows
