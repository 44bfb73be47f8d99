import hashlib
import inspect
import json
import os
import re
import textwrap
import zipfile
from pathlib import Path

import pytest

from codegloss.evaluation.datasets import read_rows
from codegloss.storage import cache_folder
from codegloss.training.cleaning import as_target
from codegloss.training.manifest import DEFAULT_MANIFEST, read_manifest
from codegloss.training.pairs import decode, read_projects

GOOD = '''
def load(path, mode):
    """Load the *settings* from a ``path``. Slowly.

    :param path: where the file lies
    :param gone: no longer there
    """
    return parse(open(path, mode))
'''


@pytest.mark.parametrize(
    ("sentence", "target"),
    [
        ("returns the name", "Returns the name."),
        ("getName of the user;", "getName of the user."),
        ("Constructor.", ""),
        ("TODO write this up", ""),
        ("See the base class.", ""),
        ("Wraps {@link Other} for us", ""),
        ("Docs are at https://example.org today", ""),
    ],
)
def test_targets(sentence, target):
    assert as_target(sentence) == target


def test_corpus_from_folders(tree, command):
    root = tree({
        "one/a.py": GOOD,
        "one/tests/b.py": 'def helper():\n    """Help with the tests."""\n',
        "one/copied.py": inspect.getsource(textwrap.indent),
        "two/a.py": GOOD.replace("    return", "\n    return"),
        "two/B.java": "class B { /** {@inheritDoc} */ void a() {} /** Stops the <b>pump</b> now. */ void b() {} }",
    })  # fmt: skip
    assert command("corpus", "one", "two", "--out", "out").returncode == 0
    by_split = {
        split: decode(row for rows in read_projects(root / "out", split) for row in rows)
        for split in ("train", "valid")
    }
    pairs = {pair.summary: pair for pairs in by_split.values() for pair in pairs}
    assert sum(map(len, by_split.values())) == 2
    assert set(pairs) == {"Load the settings from a path.", "Stops the pump now."}
    assert pairs["Load the settings from a path."].descriptions == [("param", "path", "Where the file lies.")]
    assert [project["split"] for project in json.loads((root / "out/corpus.json").read_text())["projects"]] == [
        "train",
        "valid",
    ]
    assert all("settings" not in row.code for row in read_rows(root / "out/train.jsonl.gz"))


def test_corpus_from_a_manifest(tmp_path, command):
    wheel = cache_folder("archives") / "sample-1-py3-none-any.whl"
    with zipfile.ZipFile(wheel, "w") as archive:
        archive.writestr("settings/a.py", GOOD)
    row = ["python", "sample", "1", "valid", "MIT", wheel.name, hashlib.sha256(wheel.read_bytes()).hexdigest()]
    (tmp_path / "list.tsv").write_text(DEFAULT_MANIFEST.read_text().split("\n")[0] + "\n" + "\t".join(row))
    assert command("corpus", "--manifest", "list.tsv", "--out", "out").stdout.split() == [
        "python",
        "valid",
        "1",
        "pairs",
    ]


def test_the_manifest_is_pinned_permissive_and_holds_no_test_project():
    packages = read_manifest(DEFAULT_MANIFEST)
    assert all(re.fullmatch("[0-9a-f]{64}", package.sha256) for package in packages)
    assert {package.licence for package in packages} <= {"Apache", "BSD", "ISC", "MIT", "Unlicense", "Zlib"}
    barred = {"airflow", "apache-airflow", "wildfly", "jodd", "pylint"}
    if data := os.environ.get("CODEGLOSS_DATA"):
        listed = Path(data, "codesearchnet/test_repositories.txt").read_text().split()
        barred |= {repository.split("/")[1].lower() for repository in listed}
    assert not barred & {package.name.lower() for package in packages}
