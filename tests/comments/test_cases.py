"""Each case file holds a line of options, the input, a marker, and the output that `write` must give."""

import json
import re
from pathlib import Path

import pytest
from comments.scripted import run_write

CASES = sorted((Path(__file__).parents[1] / "cases" / "comments").iterdir())
SAVED_AS = {
    "plain": lambda text: text.encode(),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "bom": lambda text: text.encode("utf-8-sig"),
    "no final newline": lambda text: text.rstrip("\n").encode(),
}


@pytest.mark.parametrize("saved_as", SAVED_AS)
@pytest.mark.parametrize("case", CASES, ids=lambda case: case.name)
def test_case(case, saved_as, project):
    header, _, rest = case.read_text("utf-8").partition("\n")
    given, wanted = map(SAVED_AS[saved_as], re.split(r"(?m)^(?:#|//) output\n", rest))
    options, file = json.loads(header.partition("options:")[2]), project / case.name
    file.write_bytes(given)
    run_write(file, **options)
    assert file.read_bytes() == wanted
    assert not any(outcome.change for outcome in run_write(file, **options))
