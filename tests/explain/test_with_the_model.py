"""`explain` and `--html` end to end, with the real small model."""

import json
import re

import pytest

import codegloss

MODEL = "--model", "small", "--threads", "1"


@pytest.mark.parametrize("interpreter", ["attention", "deletion"])
def test_explain_accounts_for_the_sentence_that_summarize_gives(shop, interpreter):
    options = {"model": "small", "interpreter": interpreter, "threads": 1, "cache": False, "context": False}
    (shop / "A.java").write_text("class A { boolean isEmpty() { return size == 0; } }")
    explanation, (summary,) = codegloss.explain("A.java::isEmpty", **options), codegloss.summarize("A.java", **options)
    assert summary.to_json().items() <= explanation.to_json().items()
    assert {each.word: each.basis for each in explanation.summary_evidence}["empty"] == "name"


def test_the_commands_print_a_report_and_write_pages(shop, command):
    report = command("explain", "shop.py:20", "--html", "one.html", *MODEL)
    assert report.returncode == 0 and re.search(r"(?ms)\Aapply_rebate .*^Draft .*^Summary ", report.stdout)
    assert "return amount - coupon" in report.stdout and "Subtract a voucher" not in report.stdout

    piped = "def double(n):\n    return 2 * n\n"
    table = command("summarize", "shop.py", "-", "--language", "python", "--html", "all.html", *MODEL, stdin=piped)
    for name, count in (("one.html", 1), ("all.html", 5)):
        functions = json.loads(re.search(r'json">(.*?)</script>', (shop / name).read_text("utf-8"))[1])
        assert len(functions) == count and all(function["words"] for function in functions)
        for function in functions:
            assert "".join(text for text, _ in dict(function["sentences"])["summary"]) in table.stdout


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["explain", "shop.py::total"], "no function named total; it has Shop.total_"),
        (["explain", "shop.py:4", "--dry-run"], "a local model sends nothing"),
        (["summarize", "--html", "shop.py", "."], "names a source file"),
        (["explain", "shop.py:4", "--model", "http://localhost:1", "--interpreter", "attention"], "use --interpreter"),
    ],
)
def test_bad_usage_is_refused_before_any_work(shop, command, arguments, cause):
    result = command(*arguments)
    assert (result.returncode, result.stdout, result.stderr.count("\n")) == (2, "", 1) and cause in result.stderr
