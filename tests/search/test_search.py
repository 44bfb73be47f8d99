"""`search` and `similar` with the shipped encoder, and an index that follows the files."""

import json
import random
import shutil

import pytest

import codegloss
from codegloss.api import finder
from codegloss.retrieval import shelves

FILES = {
    "pyproject.toml": "",
    "app/disk.py": """
        def wipe(folder):
            shutil.rmtree(folder)

        def read_lines(path):
            with open(path) as file:
                return file.readlines()

        def load_text(filename):
            return open(filename).read()
        """,
    "app/Stats.java": """
        class Stats {
            /** Returns the arithmetic mean. */
            double m(double[] xs) { return Arrays.stream(xs).sum() / xs.length; }
            void sendMail(String to) { smtp.deliver(new Message(to)); }
        }
        """,
}


@pytest.fixture
def project(tree, monkeypatch):
    monkeypatch.chdir(root := tree(FILES))
    return root


def places(hits):
    return [(hit.path, hit.name, hit.line) for hit in hits]


@pytest.mark.parametrize(
    ("query", "name"),
    [
        ("delete a directory", "wipe"),
        ("average of numbers", "Stats.m"),
        ("email somebody", "Stats.sendMail"),
        ("load_text", "load_text"),
        ("Stats.m", "Stats.m"),
    ],
)
def test_meaning_and_names_find_the_function(project, query, name):
    assert codegloss.search(query)[0].name == name


def test_similar_leaves_out_the_function_itself_and_looks_in_its_project(project, monkeypatch):
    monkeypatch.chdir(project / "app")
    hits = codegloss.similar("disk.py::read_lines")
    assert places(hits)[0] == ("disk.py", "load_text", 8) and len(hits) == 4


def test_the_command_prints_the_contracts_fields_for_each_query(project, command):
    (project / "queries.txt").write_bytes(b"\xef\xbb\xbfdelete a directory\r\n\r\nemail somebody\r\n")
    done = command("search", "--queries", "queries.txt", "app", "--top", 2, "--format", "jsonl")
    rows = list(map(json.loads, done.stdout.splitlines()))
    assert [(row["query"], row["rank"]) for row in rows] == [
        (query, rank) for query in ("delete a directory", "email somebody") for rank in (1, 2)
    ]
    assert (rows[0]["path"], rows[0]["name"], rows[0]["line"]) == ("app/disk.py", "wipe", 1)
    assert rows[0]["score"] > rows[1]["score"] and done.returncode == 0


def test_a_bad_file_is_named_each_time_and_the_rest_is_searched(project, command):
    (project / "app/latin.py").write_bytes(b"def caf\xe9(): pass\n")
    (project / "app/old.py").write_text('def greet(name):\n    """Say \x1b[2Jhello."""\n    print "hello", name\n')
    for _ in range(2):
        done = command("search", "say hello")
        assert done.returncode == 2 and done.stderr.startswith("error: app/latin.py: cannot be decoded")
        assert "app/old.py:1: greet" in done.stdout.splitlines()[0] and "\x1b" not in done.stdout


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["search", " "], "the query is empty"),
        (["search", "x", "nowhere"], "nowhere: No such file"),
        (["search", "--queries", "pyproject.toml"], "has no queries"),
        (["search", "--queries", "absent.txt"], "absent.txt: No such file"),
        (["similar", "app/disk.py::wip"], "it has wipe"),
    ],
)
def test_bad_usage_is_explained(project, command, arguments, message):
    done = command(*arguments)
    assert done.returncode == 2 and message in done.stderr


@pytest.mark.parametrize("query", ["?!", "the", "\udcff [SEP] \0", "word " * 100_000, "删除目录"], ids=range(5))
def test_any_text_is_a_query(project, query):
    assert len(codegloss.search(query, top=10**30)) == 5


def test_only_changed_functions_are_encoded_again(project, monkeypatch):
    codegloss.search("anything")
    encoded, encoder = [], shelves.shipped_encoder()
    monkeypatch.setattr(shelves, "shipped_encoder", lambda: lambda text: encoded.append(text) or encoder(text))
    file = project / "app/disk.py"
    file.write_text("def compress(data):\n    return zlib.compress(data)\n" + file.read_text())
    assert places(codegloss.search("delete a directory", top=1)) == [("app/disk.py", "wipe", 3)]
    assert len(encoded) == 1


def test_a_damaged_index_is_built_again(project, tmp_path, monkeypatch):
    monkeypatch.setenv("CODEGLOSS_CACHE", str(tmp_path / ".cache"))
    before = codegloss.search("delete a directory")
    finder._recent.clear()
    for file in (tmp_path / ".cache").glob("search.sqlite*"):
        file.write_bytes(b"rubbish" * 1000)
    assert codegloss.search("delete a directory") == before


@pytest.mark.parametrize("seed", range(3))
def test_after_any_change_the_index_equals_a_new_one(project, seed):
    chance = random.Random(seed)
    for step in range(25):
        file = chance.choice(sorted(project.glob("app/**/*.py")) or [None])
        folder = project / "app" / chance.choice(["a", "b", "a/c"])
        folder.mkdir(parents=True, exist_ok=True)
        match chance.randrange(7) if file else 0:
            case 0 | 1:
                (folder / f"new{step}.py").write_text(f"def sort{step}(rows):\n    return sorted(rows)\n")
            case 2:
                file.rename(folder / f"moved{step}.py")
            case 3:
                file.write_text(chance.choice(["\n", "# @generated\n"]) + file.read_text().removeprefix("# @generated"))
            case 4:
                chance.choice([file.unlink, lambda folder=folder: shutil.rmtree(folder)])()
            case _:
                (chance.choice([project, folder]) / ".gitignore").write_text(chance.choice(["", "b/", "new*"]))
        if step % 2:
            finder._recent.clear()  # as in a new process
        kept = codegloss.search("sort", top=99), dict(finder._recent)
        assert kept[0] == codegloss.search("sort", top=99, cache=False)
        finder._recent.update(kept[1])


def test_a_topic_keeps_the_functions_that_topics_gives_it(project):
    heaviest = {each.name: each.topics[0] for each in codegloss.topics(".")}
    topic = heaviest["read_lines"]
    expected = {name for name, each in heaviest.items() if each.id == topic.id}
    assert {hit.name for hit in codegloss.search("anything", topic=topic.id)} == expected != set(heaviest)
    assert {hit.name for hit in codegloss.search("anything", topic=topic.words[0])} >= expected
    with pytest.raises(codegloss.CodeglossError, match="no topic has"):
        codegloss.similar("app/disk.py::wipe", topic="zzz")


def test_overload_stubs_give_way_to_their_function(project):
    stub = "@typing.overload\ndef fetch(url: {}): ...\n"
    (project / "net.py").write_text(
        stub.format("str") + stub.format("bytes") + "def fetch(url):\n    return get(url)\n"
    )
    assert [hit.line for hit in codegloss.search("fetch", "net.py")] == [5]
    assert "fetch" not in [hit.name for hit in codegloss.similar("net.py::fetch")]
