import json
import random

from codegloss.comments.records import RecordFile

FIELDS = ("path", "name")


def test_updates_from_several_runs_add_up_to_one_sorted_file(tmp_path):
    chance, expected, path = random.Random(0), set(), tmp_path / ".codegloss/some.jsonl"
    runs = [RecordFile(path, FIELDS) for _ in range(3)]
    possible = [(file, name) for file in ("a.py", "a b.py", 'é".py') for name in "xyz"]
    for _ in range(60):
        added, removed = (chance.sample(possible, chance.randrange(4)) for _ in range(2))
        chance.choice(runs).update(added, removed)
        expected = (expected - set(removed)) | set(added)
        header, *rows = map(json.loads, path.read_text().splitlines())
        assert header == {"version": 1} and [tuple(row.values()) for row in rows] == sorted(expected)
        assert chance.choice(runs).read() == sorted(expected)


def test_a_merged_file_with_crlf_and_repeats_is_put_in_order(tmp_path):
    rows = ['{"version": 1}', *(json.dumps({"path": path, "name": "f"}) for path in "bab")]
    (path := tmp_path / "some.jsonl").write_bytes("\r\n".join(rows).encode("utf-8-sig"))
    RecordFile(path, FIELDS).update([("c", "f")], [("b", "f")])
    assert RecordFile(path, FIELDS).read() == [("a", "f"), ("c", "f")]
