"""The map, in a real browser."""

import pytest
from playwright.sync_api import expect

from codegloss.api.topics import survey
from codegloss.reports.topic_map import topic_map
from codegloss.settings import Settings


@pytest.fixture
def show(open_page):
    return lambda path: open_page(topic_map(survey([path], Settings())))


def test_a_cell_leads_to_its_functions_and_their_code(project, show):
    tab = show("app")
    tab.locator("td button[title^='net:'][title*=socket]").click()
    expect(tab.locator("#chosen h2")).to_contain_text("socket")
    assert sorted(tab.locator("#rows .name").all_inner_texts()) == ["Client.close_socket", "Client.open_connection"]
    entry = tab.locator("details", has_text="net/client.py:13")
    entry.locator("summary").click()
    expect(entry.locator("pre")).to_be_visible()
    expect(entry.locator("pre")).to_contain_text("self.sock.shutdown")
    tab.locator("thead button[title*=sql]").click()
    expect(tab.locator("#rows .name").first).to_have_text("Tables.queryTable")


def test_folders_fold(project, show):
    tab = show("app")
    expect(tab.locator("tbody th span")).to_have_text(
        ["app", "net", "client.py", "db", "Tables.java", "when", "dates.py"]
    )
    tab.locator("tbody th button[title=net]").click()
    expect(tab.locator("tbody th span")).to_have_text(["app", "net", "db", "Tables.java", "when", "dates.py"])


def test_names_and_code_stay_text(tree, show):
    markup = "<img src=x onerror=console.log(1)>"
    tab = show(tree({f"{markup}/{markup}.py": f'def f():\n    return "</script>{markup}"\n'}) / markup)
    expect(tab.locator("tbody th span")).to_have_text([markup, f"{markup}.py"])
    expect(tab.locator("pre")).to_contain_text(f"</script>{markup}")
    expect(tab.locator("img")).to_have_count(0)


def test_the_command_writes_a_page_with_both_themes(project, command, open_page):
    assert command("topics", "app", "--html", "map.html").returncode == 0
    tab = open_page((project / "map.html").read_text("utf-8"))
    expect(tab.locator("body")).to_have_css("background-color", "rgb(255, 255, 255)")
    tab.locator("#theme").click()
    expect(tab.locator("body")).to_have_css("background-color", "rgb(20, 23, 28)")
