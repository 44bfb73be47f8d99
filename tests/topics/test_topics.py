"""The command and the call, with the shipped model."""

import json
import shutil
import subprocess
import sys

import numpy as np
import pytest

import codegloss
from codegloss.source.parsing import functions_in
from codegloss.source.reading import read_source
from codegloss.topic_model.shipped import SHIPPED, topic_weights


def by_name(profiles):
    return {profile.name: profile for profile in profiles}


def test_code_gets_its_subject_in_both_languages_whatever_its_comments_say(project):
    found = by_name(codegloss.topics("app"))
    assert "socket" in found["Client.open_connection"].topics[0].words
    assert "sql" in found["Tables.queryTable"].topics[0].words
    assert "date" in found["days_between"].topics[0].words


def test_comments_line_ends_and_a_bom_change_nothing(project):
    before = [profile.topics for profile in codegloss.topics("app")]
    for file in (project / "app/net/client.py", project / "app/db/Tables.java"):
        kept = [line for line in file.read_text().split("\n") if not line.strip().startswith(('"""', "#", "/*"))]
        file.write_bytes("\r\n".join(kept).replace("    ", "\t").encode("utf-8-sig"))
    assert [profile.topics for profile in codegloss.topics("app")] == before


def test_json_lines_are_the_records_of_the_call(project, command):
    done = command("topics", "app", "--format", "jsonl", "--no-cache", "--threads", 1)
    rows = list(map(json.loads, done.stdout.splitlines()))
    assert [(row["path"], row["name"], row["line"]) for row in rows] == [
        ("app/db/Tables.java", "Tables.queryTable", 3),
        ("app/net/client.py", "Client.open_connection", 7),
        ("app/net/client.py", "Client.close_socket", 13),
        ("app/when/dates.py", "days_between", 1),
    ]
    for row, profile in zip(rows, codegloss.topics("app"), strict=True):
        weights = [topic["weight"] for topic in row["topics"]]
        assert weights == sorted(weights, reverse=True)
        assert weights == pytest.approx([topic.weight for topic in profile.topics], abs=2e-4)
        assert row["topics"][0]["words"] == list(profile.topics[0].words)


def test_each_level_is_the_mean_of_its_functions(project):
    def vector(profile):
        return np.array([topic.weight for topic in sorted(profile.topics, key=lambda topic: topic.id)])

    functions = by_name(codegloss.topics("app", top=999))
    mean = (vector(functions["Client.open_connection"]) + vector(functions["Client.close_socket"])) / 2
    assert mean.sum() == pytest.approx(1, abs=0.01)
    for level, names, path in [
        ("class", ["Tables", "Client"], "app/net/client.py"),
        ("module", ["Tables", "client", "dates"], "app/net/client.py"),
        ("package", ["db", "net", "when"], "app/net"),
    ]:
        found = codegloss.topics("app", level=level, top=999)
        assert [profile.name for profile in found] == names
        assert (found[1].path, found[1].functions) == (path, 2)
        assert vector(found[1]) == pytest.approx(mean, abs=2e-4)


def test_context_tells_what_a_vague_function_is_about(project):
    with (project / "app/net/client.py").open("a") as file:
        file.write("\n    def again(self):\n        self.open_connection(*self.last)\n")

    def weight(**options):
        topics = by_name(codegloss.topics("app", top=999, **options))["Client.again"].topics
        return sum(topic.weight for topic in topics if "socket" in topic.words)

    assert weight() > weight(context=False)


def test_the_matrix_for_search_has_a_row_for_each_function(project):
    functions = functions_in(read_source("app/net/client.py"))
    weights, words = topic_weights(functions)
    assert weights.shape == (2, len(words))
    assert "socket" in words[weights[1].argmax()]
    assert topic_weights([]).weights.shape == (0, len(words))


def test_the_overview_names_shares_and_typical_functions_and_bad_files_are_named(project, tree, command):
    tree({"app/broken.py": "def f(:\n", "app/odd\x1b[2J.py": "def g(): pass\n"})
    done = command("topics", "app", "missing.py")
    assert done.returncode == 2
    assert "broken.py: syntax error" in done.stderr and "missing.py: No such file" in done.stderr
    lines = done.stdout.splitlines()
    assert lines[0] == "5 functions in 4 files"
    about_sockets = next(number for number, line in enumerate(lines) if "socket" in line and "%" in line)
    assert "app/net/client.py:" in lines[about_sockets + 1]
    assert "\x1b" not in done.stdout and "odd\\x1b[2J.py" in done.stdout


def test_a_file_without_functions_is_no_error(tree, command):
    tree({"empty.py": "x = 1\n"})
    done = command("topics", "empty.py")
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "No functions found.\n")
    assert codegloss.topics(tree({"free.py": "def f(): pass\n"}) / "free.py", level="class") == []


def test_fit_learns_a_projects_own_words_and_labels_its_undocumented_functions(themed, themes):
    profiles = codegloss.topics(themed("shop"), fit=True, count=3)
    assert [profile.basis for profile in profiles] == ["comment", "comment", "comment", "code"] * 18
    for profile in profiles:
        theme = next(words for words in themes.values() if profile.name.partition("_")[0] in words)
        assert set(profile.topics[0].words[:6]) == set(theme)  # whole words, such as "pastry", and no stems
        assert profile.topics[0].weight > 0.8


def test_neither_the_shipped_topics_nor_fit_need_the_train_extra(themed):
    script = (
        "import sys, codegloss; sys.modules.update(torch=None, gensim=None);"
        "print(len(codegloss.topics(sys.argv[1])), len(codegloss.topics(sys.argv[1], fit=True)))"
    )
    done = subprocess.run([sys.executable, "-c", script, themed("shop")], capture_output=True, text=True)
    assert done.stdout == "72 72\n", done.stderr


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"fit": True}, "needs 20 doc comments"),
        ({"count": 5}, "goes with --fit"),
        ({"fit": True, "count": 1}, "from 2 to"),
        ({"fit": True, "opcodes": True}, "cannot go with"),
        ({"level": "line"}, "level must be"),
        ({"opcodes": True}, "only .pyc"),
        ({"topic_model": "app"}, "not a topic model"),
    ],
)
def test_bad_usage_is_explained(project, options, message):
    with pytest.raises(codegloss.CodeglossError, match=message):
        codegloss.topics("app", **options)


@pytest.mark.parametrize(("change", "message"), [({"format": 2}, "upgrade"), ({"stems": "a b"}, "belong together")])
def test_a_newer_or_mixed_up_model_is_refused(project, change, message):
    file = shutil.copytree(SHIPPED, project / "model") / "topics.json"
    file.write_text(json.dumps(json.loads(file.read_text()) | change))
    with pytest.raises(codegloss.FileError, match=message):
        codegloss.topics("app", topic_model="model")
