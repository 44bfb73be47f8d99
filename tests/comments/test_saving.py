"""Nothing is lost, whatever happens to the file or the process."""

import errno
import os
import random
import signal
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from comments.scripted import Scripted, commit, git, run_write

from codegloss.comments.edits import Edit
from codegloss.comments.ledger import LEDGER_FILE, Ledger
from codegloss.comments.proof import prove_same_program
from codegloss.errors import FileError
from codegloss.source.parsing import functions_in
from codegloss.source.reading import read_source

OLD = "def add(a, b):\n    return a + b\n"
NEW = 'def add(a, b):\n    """Compute the answer."""\n    return a + b\n'


@pytest.fixture
def file(project):
    (project / "sums.py").write_text(OLD)
    return project / "sums.py"


def refusal(file, model=None):
    """Return why the file was refused, having checked that nothing was left behind."""
    errors = []
    run_write(file, model, on_error=errors.append)
    assert not list(file.parent.rglob("*.tmp"))
    (error,) = errors
    return error.cause


def test_lazy_imports_are_proven_like_any_code(file):
    imports = "lazy import json\nlazy from lazy import a\n"
    file.write_text(imports + OLD)
    run_write(file)
    assert file.read_text() == imports + NEW
    before = read_source(file)
    file.write_text(imports.removeprefix("lazy ") + NEW)
    with pytest.raises(FileError, match="more than doc comments"):
        prove_same_program(before, read_source(file))


def test_a_link_stays_a_link_and_the_mode_stays(file):
    file.chmod(0o751)
    link = file.with_name("link.py")
    link.symlink_to(file.name)
    run_write(link)
    assert link.is_symlink() and file.read_text() == NEW and file.stat().st_mode & 0o777 == 0o751


def test_hard_links_are_refused(file):
    file.with_name("twin.txt").hardlink_to(file)
    assert "hard links" in refusal(file) and file.read_text() == OLD


def test_a_read_only_file_is_refused(file, monkeypatch):
    file.chmod(0o444)
    if os.geteuid() == 0:  # who may write anything
        monkeypatch.setattr(os, "access", lambda path, _: path != file)
    assert refusal(file) == "is read-only" and file.read_text() == OLD


@pytest.mark.parametrize("writes_that_fit", [0, 1])
def test_a_full_disk_loses_nothing(file, monkeypatch, writes_that_fit):
    room = iter(range(writes_that_fit))

    def fsync(_):
        if next(room, None) is None:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr(os, "fsync", fsync)
    assert "No space" in refusal(file) and file.read_text() == OLD


def test_an_edit_made_while_the_model_runs_is_kept(file):
    class Slow(Scripted):
        def summaries(self, functions, sections=False):
            file.write_text("# mine\n" + OLD)
            return super().summaries(functions, sections)

    assert "changed on disk" in refusal(file, Slow()) and file.read_text() == "# mine\n" + OLD


@pytest.mark.parametrize(
    ("name", "text", "wrong"),
    [("a.py", OLD, "x = 1\n"), ("A.java", "class A { void f() {} }", "/** \\u002a/ import a.B; /* */")],
)
def test_the_proof_stops_an_edit_that_changes_code(project, monkeypatch, name, text, wrong):
    (project / name).write_text(text)
    monkeypatch.setattr("codegloss.comments.change.comment_edit", lambda *_: Edit(0, 0, wrong))
    assert "more than doc comments" in refusal(project / name) and (project / name).read_text() == text


@pytest.mark.parametrize("broken", [b"def f(:\n", b"def f():\n    print 'x'\n", b"def f(): '\xff'\n", b"\0"])
def test_a_bad_file_is_named_and_the_others_are_done(file, broken):
    bad, errors = file.with_name("bad.py"), []
    bad.write_bytes(broken)
    run_write(file.parent, on_error=errors.append)
    assert [error.path for error in errors] == [str(bad)] and bad.read_bytes() == broken and file.read_text() == NEW


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_hundred_kills_leave_every_file_old_or_new(project):
    files = [project / f"sums{number}.py" for number in range(12)]

    def run(seconds):
        for each in files:
            each.write_text(OLD)
        started = time.perf_counter()
        if not (child := os.fork()):
            try:
                run_write(project)
            finally:
                os._exit(0)
        if seconds is not None:
            time.sleep(seconds)
            os.kill(child, signal.SIGKILL)
        os.waitpid(child, 0)
        return time.perf_counter() - started

    files[0].write_text(OLD)
    run_write(project)  # so that no child spends its time on imports
    whole, chance, interrupted = min(run(None) for _ in range(3)), random.Random(0), 0
    for _ in range(100):
        run(chance.uniform(0, whole))
        contents = {each.read_text() for each in files}
        assert contents <= {OLD, NEW}
        interrupted += len(contents) == 2
        Ledger(project)
    assert interrupted


@pytest.mark.parametrize("name", ["plain.py", "with space.py", 'é"\t.py'])
@pytest.mark.parametrize("old", [b"def f(): pass", b"# coding: latin-1\r\n\x0c# \xe9\x85\r\ndef f():\r\n\tpass\r\n"])
def test_git_applies_the_patch(project, name, old):
    (project / name).write_bytes(old)
    commit(project)
    (outcome,) = run_write(project, save=False)
    assert (project / name).read_bytes() == old and not (project / LEDGER_FILE).exists()
    git(project, "apply", given=outcome.change.patch())
    assert (project / name).read_bytes() == outcome.change.new


def is_ours(file, root):
    return Ledger(root).wrote(functions_in(read_source(file))[0])


def test_our_comment_is_rewritten_only_when_its_code_changed(file):
    run_write(file)
    model = Scripted("Subtract")
    run_write(file, model, update=True)
    assert not model.asked
    file.write_text(NEW.replace("+", "-"))
    run_write(file, model, update=True)
    assert '"""Subtract."""' in file.read_text() and is_ours(file, file.parent)
    assert len((file.parent / LEDGER_FILE).read_text().splitlines()) == 2


def test_a_comment_that_a_person_edited_is_theirs(file):
    run_write(file)
    file.write_text(edited := NEW.replace("+", "-").replace("answer", "difference"))
    run_write(file, update=True)
    assert file.read_text() == edited and not is_ours(file, file.parent)


def test_our_comment_is_known_after_a_move_but_not_on_other_code(file):
    run_write(file)
    moved = file.rename(file.with_name("moved.py"))
    file.write_text(NEW.replace("add", "less").replace("+", "-"))
    assert is_ours(moved, file.parent) and not is_ours(file, file.parent)


def test_comments_outside_any_project_are_recorded_too(tmp_path):
    (loose := tmp_path / "loose.py").write_text(OLD)
    run_write(loose)
    assert is_ours(loose, None) and not (tmp_path / ".codegloss").exists()


@pytest.mark.parametrize(("text", "cause"), [('{"version": 99}\n', "upgrade"), ("<<<<<<< HEAD\n", "damaged")])
def test_a_record_we_cannot_read_is_never_overwritten(file, text, cause):
    (file.parent / LEDGER_FILE).parent.mkdir()
    (file.parent / LEDGER_FILE).write_text(text)
    with pytest.raises(FileError, match=cause):
        run_write(file)
    assert (file.parent / LEDGER_FILE).read_text() == text and file.read_text() == OLD


def test_the_record_is_never_written_through_a_link(file, tmp_path):
    (file.parent / LEDGER_FILE).parent.mkdir()
    (file.parent / LEDGER_FILE).symlink_to(tmp_path / "elsewhere")
    assert "symbolic link" in refusal(file) and not (tmp_path / "elsewhere").exists()


def test_low_confidence_is_held_back_unless_all_are_asked_for(file):
    model = Scripted(confidence={"add": 0.2})
    (outcome,) = run_write(file, model, min_confidence=0.5)
    assert [function.name for function in outcome.held_back] == ["add"] and file.read_text() == OLD
    run_write(file, model, min_confidence=0.5, everything=True)
    assert file.read_text() == NEW


@pytest.mark.parametrize(
    ("name", "settings"),
    [
        ("pyproject.toml", "[tool.ruff]\nline-length = 50\nlint.pydocstyle.convention = 'numpy'\n"),
        ("setup.cfg", "[flake8]\nmax_line_length = 50\n[pydocstyle]\nconvention = numpy\n"),
    ],
)
def test_style_and_width_follow_the_linters_settings(file, name, settings):
    file.with_name(name).write_text(settings)
    run_write(file, Scripted(description="word " * 30), sections=True)
    assert "Parameters" in file.read_text() and 45 < max(map(len, file.read_text().splitlines())) <= 50


def test_runs_at_the_same_time_lose_neither_comments_nor_records(project):
    folders = [project / name for name in "abcd"]
    for folder in folders:
        folder.mkdir()
        for number in range(15):
            (folder / f"sums{number}.py").write_text(OLD)
    with ThreadPoolExecutor(len(folders)) as pool:
        list(pool.map(run_write, folders))
    assert [file.read_text() for file in project.glob("?/*.py")] == [NEW] * 60
    assert len((project / LEDGER_FILE).read_text().splitlines()) == 1 + 60


def test_records_need_no_writable_cache(file, project, monkeypatch):
    monkeypatch.setenv("CODEGLOSS_CACHE", str(file / "cache"))
    run_write(file)
    assert file.read_text() == NEW and (project / LEDGER_FILE).exists()
