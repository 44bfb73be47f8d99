"""The page, in a real browser."""

from dataclasses import replace

import pytest
from playwright.sync_api import expect
from puppet import Puppet

from codegloss.errors import FileError
from codegloss.reports.page import check_destination, page

RULES = {"Quickly": "", "add": r"\bsum\b", "price": "total_price", "kilograms": "kilograms"}


@pytest.fixture
def show(open_page):
    return lambda explanations, title="shop": open_page(page(explanations, title))


@pytest.fixture
def explanation(explain_with):
    return explain_with(Puppet(RULES, {"add": "sum"}))


def test_pointing_at_a_word_lights_its_evidence_and_the_reverse(show, explanation):
    tab = show([explanation])
    tab.locator(".summary mark", has_text="add").hover()
    expect(tab.locator(".lit")).to_have_text(["add", "sum"])
    expect(tab.locator("#note")).to_have_text("“add” rests on `sum` (line 6)")
    tab.locator(".source mark", has_text="total_price").hover()
    expect(tab.locator(".lit")).to_have_text(["price", "price", "total_price"])
    tab.locator(".comments mark").hover()
    expect(tab.locator(".summary .lit")).to_have_text("kilograms")


def test_tabbing_does_the_same(show, explanation):
    tab = show([explanation])
    tab.locator("#theme").focus()
    for lit in (["Quickly"], ["add", "sum"], ["price", "total_price"], ["kilograms", "Weigh the basket in kilograms."]):
        tab.keyboard.press("Tab")
        expect(tab.locator(".lit")).to_have_text(lit)


def test_it_follows_the_systems_theme_until_told_otherwise(show, explanation):
    tab = show([explanation])
    expect(tab.locator("body")).to_have_css("background-color", "rgb(255, 255, 255)")
    tab.emulate_media(color_scheme="dark")
    expect(tab.locator("body")).to_have_css("background-color", "rgb(20, 23, 28)")
    tab.click("#theme")
    expect(tab.locator("body")).to_have_css("background-color", "rgb(255, 255, 255)")


def test_markup_in_code_names_and_comments_stays_text(show, explain_with, shop):
    hostile = "</script><!--<script><img src=x onerror=console.log(1)>&amp;{{7*7}}</style></title>"
    (shop / "a.py").write_text(f'"""Uses {hostile}."""\ndef f():\n    return "🙂{hostile}\u202e" + tail\n', "utf-8")
    explanation = explain_with(Puppet({"tail": "tail", hostile: ""}), "a.py::f")
    explanation = replace(explanation, name=hostile, path=f"__proto__/{hostile}")
    tab = show([explanation, replace(explanation, path="b.py")], hostile)
    expect(tab.locator("h2")).to_have_text(hostile)
    expect(tab.locator(".source")).to_contain_text(f'"🙂{hostile}\\u202e" + tail')
    expect(tab.locator(".summary")).to_contain_text(hostile)
    expect(tab.locator("#tree")).to_contain_text("__proto__")
    assert (tab.title(), tab.locator("img").count(), tab.locator("script").count()) == (f"{hostile} · codegloss", 0, 2)
    tab.locator(".summary mark").first.hover()
    expect(tab.locator(".source .lit")).to_have_text("tail")


def test_ten_thousand_functions_can_be_browsed(show, explanation):
    plain = replace(explanation, draft_evidence=(), summary_evidence=())
    tab = show(
        replace(plain, path=f"src/part{n // 1000}/file{n // 10}.py", name=f"job{n}", confidence=n / 10_000)
        for n in range(10_000)
    )
    expect(tab.locator("#count")).to_have_text("10,000 of 10,000")
    expect(tab.locator(".row")).to_have_count(100)
    tab.locator("#more").scroll_into_view_if_needed()
    expect(tab.locator(".row")).to_have_count(200)

    tab.click("#tree [title='src/part3']")
    expect(tab.locator("#count")).to_have_text("1,000 of 10,000")
    tab.click("#tree [title='src/part3/file301.py']")
    tab.select_option("#order", label="Most confident first")
    tab.locator(".row").first.press("ArrowDown")
    expect(tab.locator("h2")).to_have_text("job3018")

    tab.get_by_text("All files").click()
    tab.fill("#floor", "0.9")
    expect(tab.locator("#count")).to_have_text("1,000 of 10,000")
    tab.fill("#filter", "KILOGRAMS job9876")
    expect(tab.locator(".row .name")).to_have_text(["job9876"])
    tab.fill("#filter", "nowhere")
    expect(tab.locator("#detail")).to_have_text("No function matches.")


def test_a_page_without_functions_says_so(show):
    expect(show([]).locator("#detail")).to_have_text("No function matches.")


@pytest.mark.parametrize("name", ["shop.py", "missing/page.html", "."])
def test_a_bad_destination_is_refused(shop, name):
    with pytest.raises(FileError, match="--html"):
        check_destination(shop / name)
