import io
import re

import pytest
from puppet import Puppet
from rich.console import Console

from codegloss.reports.explanation import render

RULES = {"Quickly": "", "add": r"\bsum\b", "price": "total_price", "kilograms": "kilograms", "again": "REVISION"}


def shown(explanation, colour=False):
    console = Console(file=io.StringIO(), width=100, color_system="256" if colour else None, no_color=False)
    return render(explanation, console)


def test_the_report_reads_without_colour(explain_with):
    lines = [" ".join(line.split()) for line in shown(explain_with(Puppet(RULES, {"add": "sum"}))).splitlines()]
    assert lines[0].startswith("Shop.total_price shop.py:4 confidence")
    assert lines[2:4] == ["4 def total_price(self, basket, coupon):", "6 amount = sum(item.cost for item in basket)"]
    assert {
        "total_weight Weigh the basket in kilograms.",
        "Draft Quickly(?) add price kilograms.",
        "Summary Quickly(?) add price kilograms again.",
        "add `sum` (line 6)",
        "price the name Shop.total_price",
        "kilograms the comment of total_weight",
    } <= set(lines)


def test_a_word_has_the_colour_of_its_code(explain_with):
    text = shown(explain_with(Puppet(RULES, {"add": "sum"})), colour=True)
    styles = {word: style for style, word in re.findall(r"\x1b\[([\d;]+)m(\w+)\x1b\[0m", text)}
    assert styles["add"] == styles["sum"] != styles["price"] == styles["total_price"]


@pytest.mark.parametrize("colour", [False, True])
def test_nothing_in_a_file_can_control_the_terminal(explain_with, shop, colour):
    hostile = "\x1b]0;title\x07 \x9b2J \x08 \u202e [/bold] :smile:"
    name = "a[red]\u202e.py"
    (shop / name).write_text(f'"""Mod {hostile}."""\ndef f():\n\treturn "{hostile}"\n', "utf-8")
    text = shown(explain_with(Puppet({"Title": "title", hostile: ""}), f"{name}::f", interpreter="deletion"), colour)
    text = re.sub(r"\x1b\[[\d;]+m", "", text)
    assert text.replace("\n", "").isprintable()
    assert r'return "\x1b]0;title\x07 \x9b2J \x08 \u202e [/bold] :smile:"' in text and "a[red]" in text


def test_a_callee_is_named_without_its_signature(explain_with):
    model = Puppet({"Discount": r"apply_rebate\(amount, coupon\), 2", "cut": "Lookup"}, {"discount": "apply_rebate"})
    assert re.search(r"cut +the summary of apply_rebate\(\)$", shown(explain_with(model)))


def test_lines_that_the_model_never_saw_are_marked(explain_with, shop):
    (shop / "a.py").write_text("def f():\n" + "".join(f"    x{n} = {n}\n" for n in range(99)) + "    return x0\n")
    text = shown(explain_with(Puppet({"Early": "x1 ", "late": "x98"}), "a.py::f"))
    assert "Early" in text and "late" not in text and " 3      x1 = 1" in text and "~100      x98 = 98" in text
