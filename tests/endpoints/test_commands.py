"""The commands with `--model URL`, against a stand-in server."""

import json
import re

import pytest
from stand_in import Answer, completion, serve


def attentive(request):
    """Says "opens" only if it sees that call, and "mapping" only once it is told what `parse` does."""
    verb = "opens" if "open(" in request.prompt else "reads"
    return completion(f"Sure!\n\nThis function {verb} a {'mapping' if 'it calls' in request.prompt else 'thing'}.")


@pytest.fixture
def server():
    with serve(attentive) as server:
        yield server


def records(result):
    assert result.returncode == 0, result.stderr
    return [json.loads(line) for line in result.stdout.splitlines()]


def announced(result):
    return int(re.search(r"at most (\d+)", result.stderr)[1])


def in_any_order(bodies):
    return sorted(map(json.dumps, bodies))


def test_summarize_sends_one_request_a_function_with_context_and_without_its_own_comment(codegloss, server):
    result = codegloss("summarize", "app.py", "--model", f"{server.url}#coder", "--format", "jsonl")
    assert [each["summary"] for each in records(result)] == ["Opens a thing.", "Reads a thing."]
    assert announced(result) == len(server.requests) == 2
    (request,) = (each for each in server.requests if "def read_settings" in each.prompt)
    assert "Turn a file into a mapping." in request.prompt and "own words" not in request.prompt
    assert "````\ndef read_settings" in request.prompt  # a fence that the code's own cannot close
    assert (request.path, request.body["model"]) == ("/v1/chat/completions", "coder")


def test_a_dry_run_prints_exactly_what_is_then_sent(codegloss, server):
    arguments = "summarize", "app.py", "--sections", "--model", server.url
    shown = records(codegloss(*arguments, "--dry-run"))
    assert not server.requests
    codegloss(*arguments)
    assert in_any_order(shown) == in_any_order(request.body for request in server.requests) and len(shown) == 7


@pytest.mark.parametrize("arguments", [("write", "new.py", "--all", "--sections"), ("predict", "rows.jsonl")])
def test_write_and_predict_count_and_rehearse_too(codegloss, server, tmp_path, arguments):
    code = "def load(path):\n    return open(path)\n"
    (tmp_path / "new.py").write_text(code)
    (tmp_path / "rows.jsonl").write_text(json.dumps({"code": code, "language": "python", "docstring": "Load it."}))
    shown = records(codegloss(*arguments, "--model", server.url, "--dry-run"))
    assert not server.requests and (tmp_path / "new.py").read_text() == code
    assert announced(codegloss(*arguments, "--model", server.url)) == len(server.requests) > 0
    assert in_any_order(shown) == in_any_order(request.body for request in server.requests)


def test_deletion_is_counted_beforehand_and_leads_to_a_revision(codegloss, server):
    result = codegloss("summarize", "app.py", "--model", server.url, "--interpreter", "deletion", "--format", "jsonl")
    first, _ = records(result)
    assert (first["draft"], first["summary"]) == ("Opens a thing.", "Opens a mapping.")
    assert "open" in [focus["text"] for focus in first["focuses"]]
    assert 10 < len(server.requests) <= announced(result) <= len(server.requests) + 4


def test_explain_traces_a_servers_words_and_asks_nothing_twice(codegloss, server, tmp_path):
    arguments = "explain", "app.py::read_settings", "--model", server.url, "--format", "jsonl", "--html", "out.html"
    (explanation,) = records(codegloss(*arguments, CODEGLOSS_API_KEY="sk-secret"))
    opens, mapping = explanation["summary_evidence"]
    assert (opens["basis"], opens["code"][0]["text"], mapping["basis"]) == ("code", "open", "neighbour")
    assert "callee" in [explanation["context"][number]["kind"] for number in mapping["context"]]
    assert records(codegloss(*arguments)) == [explanation]
    assert len({request.prompt for request in server.requests}) == len(server.requests)
    kept = [file for file in tmp_path.rglob("*") if file.is_file()]
    assert not any(b"sk-secret" in file.read_bytes() for file in kept)


def test_write_takes_its_address_from_the_environment(codegloss, server, tmp_path):
    (tmp_path / "new.py").write_text("def load(path):\n    return open(path)\n")
    assert codegloss("write", "new.py", "--all", CODEGLOSS_MODEL=server.url).returncode == 0
    assert re.search('"""Opens? a thing."""', (tmp_path / "new.py").read_text())


@pytest.mark.parametrize("name", ["pyproject.toml", "codegloss.toml"])
def test_a_repository_cannot_name_a_server(codegloss, server, tmp_path, name):
    (tmp_path / name).write_text(f'[tool.codegloss]\nmodel = "{server.url}"\n')
    result = codegloss("summarize", "app.py")
    assert (result.returncode, server.requests) == (2, []) and "cannot name a model URL" in result.stderr


def test_an_empty_reply_gives_no_summary_and_a_cut_one_a_whole_sentence(codegloss):
    def careless(request):
        return completion("" if "def parse" in request.prompt else "Read the given settings and then th", "length")

    with serve(careless) as server:
        cut, empty = records(codegloss("summarize", "app.py", "--model", server.url, "--format", "jsonl"))
    assert (cut["summary"], empty["summary"], empty["confidence"]) == ("Read the given settings.", "", 0)


def test_a_refusal_is_one_harmless_line(codegloss):
    with serve(Answer("no such\n\x1b[2Jmodel", 404)) as server:
        result = codegloss("summarize", "app.py", "--model", server.url)
    assert (result.returncode, result.stdout) == (2, "")
    assert re.fullmatch(r"Requests.*\nerror: http://.*HTTP 404: no such \\x1b\[2Jmodel; .*#NAME.*\n", result.stderr)
