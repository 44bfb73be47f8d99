import pytest

from codegloss.api.session import Session
from codegloss.api.summarize import functions_under
from codegloss.comments.ledger import Ledger
from codegloss.errors import fail
from codegloss.settings import Settings
from codegloss.source.reading import read_source

PROJECT = {
    "app/pyproject.toml": "",
    "app/motor.py": '''
        """Motors."""
        from wiring import power_up

        class Base:
            def brake(self):
                """Apply the brake."""

        class Motor(Base):
            """An electric motor."""
            def start_motor(self):
                """Start the motor."""
                self.relay.switch(True)
            def stop_motor(self):
                """Stop the motor."""
                self.relay.switch(False)
                self.brake()
                power_up(0)
                self.cool()
                print("stopped")
            def cool(self):
                self.relay.switch(None)
    ''',
    "app/wiring.py": 'def power_up(volts):\n    """Set the voltage."""\n\ndef print(text):\n    """Ours."""\n',
    "outside.py": 'def stop_motor_now(self):\n    """From elsewhere."""\n    self.relay.switch(False)\n',
}


def job_of(path, name, **settings):
    function = next(each for each in functions_under([path], [], fail) if each.signature.startswith(name))
    return Session(Settings(model="small", **settings), [path]).job(function)


def said(job):
    return [neighbour.summary for neighbour in job.subject.context.neighbours]


def test_neighbours_come_from_the_project_and_never_hold_the_own_comment(tree):
    root = tree(PROJECT | {"app/copy.py": PROJECT["app/motor.py"]})
    (root / "app/link.py").symlink_to(root / "outside.py")
    job = job_of(root / "app/motor.py", "stop_motor")
    assert said(job)[0] == "Start the motor."
    assert job.subject.context.class_purpose == "An electric motor."
    assert not {"Stop the motor.", "From elsewhere."} & set(said(job))


def test_calls_resolve_through_classes_and_imports(tree):
    job = job_of(tree(PROJECT) / "app/motor.py", "stop_motor")
    found = {callee.signature: callee.comment for callee in job.callees}
    assert found == {"brake(self)": "Apply the brake.", "power_up(volts)": "Set the voltage.", "cool(self)": ""}
    assert job.callees[-1].subject is None  # its neighbours hold the caller's comment


def test_java_overloads_resolve_by_arity(tree):
    root = tree({
        "A.java": "class A { B b; void go() { run(1, 2); b.halt(); } /** One. */ void run(int a) {} "
                  "/** Two. */ void run(Map<A, B> a, int b) {} }",
        "B.java": "class B { /** Halts. */ void halt() {} }",
        "C.java": "class C { /** Not this. */ void halt() {} }",
    })  # fmt: skip
    assert [callee.comment for callee in job_of(root, "void go").callees] == ["Two.", "Halts."]


def test_without_a_project_only_the_given_paths_count(tree):
    root = tree({"a.py": PROJECT["outside.py"], "b.py": "def stop_motor(self):\n    self.relay.switch(False)\n"})
    assert said(job_of(root / "b.py", "stop_motor(")) == []
    assert said(job_of(root, "stop_motor(")) == ["From elsewhere."]


@pytest.mark.parametrize("settings", [{"context": False}, {"revision": "plain"}])
def test_lookups_can_be_turned_off(tree, settings):
    assert job_of(tree(PROJECT) / "app/motor.py", "stop_motor", **settings).callees == ()


def test_our_comments_are_no_context_outside_a_project_either(tree, monkeypatch):
    file = tree({"motor.py": PROJECT["app/motor.py"]}) / "motor.py"
    monkeypatch.setattr("codegloss.comments.ledger.user_data_path", lambda _: file.parent / "data")
    assert "Start the motor." in said(job_of(file, "stop_motor"))
    Ledger(None).record([each for each in functions_under([file], [], fail) if "start" in each.name])
    assert "Start the motor." not in said(job_of(file, "stop_motor"))


def test_our_comments_are_no_context_until_a_person_edits_them(tree):
    file = tree(PROJECT) / "app/motor.py"
    assert "Start the motor." in said(job_of(file, "stop_motor"))
    Ledger(file.parent).record([each for each in functions_under([file], [], fail) if "start" in each.name])
    assert "Start the motor." not in said(job_of(file, "stop_motor"))
    file.write_text(file.read_text().replace("Start the motor.", "Start the motor gently."))
    assert "Start the motor gently." in said(job_of(file, "stop_motor"))


def test_writing_to_one_file_leaves_the_others_indexed(tree, monkeypatch):
    file = tree(PROJECT) / "app/motor.py"
    job_of(file, "stop_motor")
    Ledger(file.parent).record([each for each in functions_under([file], [], fail) if "start" in each.name])
    read = []
    monkeypatch.setattr("codegloss.retrieval.projects.read_source", lambda path: read.append(path) or read_source(path))
    job_of(file, "stop_motor")
    assert read == [file]
