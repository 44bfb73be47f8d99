import os
import shutil
import subprocess
import sys
import textwrap

import pytest


@pytest.fixture(scope="session", autouse=True)
def own_cache(tmp_path_factory):
    """One cache for the whole run, so that each model is prepared once and the user's cache is left alone."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("CODEGLOSS_CACHE", os.environ.get("CODEGLOSS_TEST_CACHE") or str(tmp_path_factory.mktemp("cache")))
        patch.delenv("CODEGLOSS_MODEL", raising=False)
        yield


@pytest.fixture
def tree(tmp_path):
    """Write files below a temporary folder, and return that folder."""

    def write(files):
        for name, content in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            data = content if isinstance(content, bytes) else textwrap.dedent(content).lstrip("\n").encode()
            (tmp_path / name).write_bytes(data)
        return tmp_path

    return write


@pytest.fixture
def command(tmp_path):
    """Run the real command line in the temporary folder. It must never show a traceback."""

    def run(*arguments, stdin="", **environment):
        line = [sys.executable, "-m", "codegloss", *map(str, arguments)]
        done = subprocess.run(
            line, input=stdin, capture_output=True, text=True, cwd=tmp_path, env=os.environ | environment
        )
        assert "Traceback" not in done.stderr, done.stderr
        return done

    return run


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    if not (program := shutil.which("chromium")):
        pytest.skip("needs chromium on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def open_page(browser, tmp_path):
    """Open HTML in the browser, and afterwards check that it logged no error and asked for nothing."""
    tab, file, troubles = browser.new_page(), tmp_path / "page.html", []
    tab.on("pageerror", troubles.append)
    tab.on("console", troubles.append)
    tab.on("request", lambda request: request.url == file.as_uri() or troubles.append(request))

    def show(html):
        file.write_bytes(html.encode())
        tab.goto(file.as_uri())
        return tab

    yield show
    tab.close()
    assert not troubles
