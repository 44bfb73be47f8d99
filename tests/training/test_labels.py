import csv
import hashlib
import zipfile
from concurrent.futures import ThreadPoolExecutor

from codegloss.runtime.folders import BASES, download
from codegloss.storage import cache_folder
from codegloss.summaries.prompt import Prompts
from codegloss.training import corpus, labels
from codegloss.training.cleaning import as_target
from codegloss.training.corpus import build_corpus
from codegloss.training.manifest import DEFAULT_MANIFEST, Package, read_manifest
from codegloss.training.material import UNDOCUMENTED, from_corpus
from codegloss.training.recipe import Recipe

HEADER = "package\tversion\tpath\tline\tname\tsummary\n"


def package(name, split):
    wheel = cache_folder("archives") / f"{name}-1-py3-none-any.whl"
    with zipfile.ZipFile(wheel, "w") as archive:
        archive.writestr("a.py", f'def open_{name}(key):\n    """Unlock the {name} with a key."""\n    key.turn()\n')
        archive.writestr("b.py", f"def shut_{name}():\n    push()\n\ndef slam_{name}():\n    push()\n")
    return Package("python", name, "1", split, "MIT", wheel.name, hashlib.sha256(wheel.read_bytes()).hexdigest())


def test_labels_are_targets_in_their_projects_split_and_never_context(tmp_path, monkeypatch):
    rows = [f"{name}\t1\tb.py\t1\tshut_{name}\tPush the {name} to.\n" for name in ("door", "gate")]
    rows += ["gate\t1\tb.py\t4\tslam_gate\tBang the gate.\n", "door\t2\tb.py\t4\tslam_door\tOf another version.\n"]
    (tmp_path / "labels.tsv").write_text(HEADER + "".join(rows))
    monkeypatch.setattr(labels, "LABELS", tmp_path / "labels.tsv")
    monkeypatch.setattr(corpus, "ProcessPoolExecutor", ThreadPoolExecutor)  # a process would not see these labels
    build_corpus([package("door", "train"), package("gate", "valid")], tmp_path, 1, lambda: None)
    tokenizer = download(*BASES["small"]) / "tokenizer.json"
    material = from_corpus(tmp_path, tokenizer, Recipe(1000, 1, 20), 1)

    texts = [Prompts(tokenizer).text(memoryview(each.tokens).cast("H").tolist()) for each in material.stage1]
    assert sorted(text.rpartition(": ")[2] for text in texts) == ["Push the door to.", "Unlock the door with a key."]
    held_out = material.validation[UNDOCUMENTED]
    assert {lesson.summary for lesson in held_out} == {"Push the gate to.", "Bang the gate."}
    context = {near.summary for lesson in held_out for near in lesson.job.subject.context.neighbours}
    assert context == {"Unlock the gate with a key."}


def test_shipped_labels_are_clean_and_of_pinned_packages():
    pinned = {(each.name, each.version) for each in read_manifest(DEFAULT_MANIFEST) if each.split != "test"}
    with labels.LABELS.open(newline="") as file:
        rows = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
    assert rows and {(row["package"], row["version"]) for row in rows} <= pinned
    assert all(as_target(row["summary"]) == row["summary"] for row in rows)
