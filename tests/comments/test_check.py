"""The rules of `check`, and the ways to narrow or accept its findings."""

import pytest
from comments.scripted import Scripted, commit, git

from codegloss.api.check import Checker
from codegloss.api.session import Session
from codegloss.comments.findings import RULES
from codegloss.errors import CodeglossError
from codegloss.settings import Settings
from codegloss.source.parsing import lone_function


def function(signature, doc, body="return 1"):
    return f'def {signature}:\n    """' + "\n    ".join(doc.split("\n")) + f'\n    """\n    {body}\n'


def found(path, **options):
    return [f"{finding.rule} {finding.subject}".strip() for finding in Checker([path], **options).exact()]


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        (function("f(a, b)", "Do.\n\n:param a: x"), ["missing-param b"]),
        (function("f(a)", "Do.\n\n:param a: x\n:param b: x"), ["extra-param b"]),
        (function("f(a, name)", "Do.\n\n:param a: x\n:param title: x"), ["renamed-param title"]),
        (function("f(size: int)", "Do.\n\n:param str title: x"), ["missing-param size", "extra-param title"]),
        (function("f(a, b)", "Only prose."), []),
        (function("f(a, _unused, *rest)", "Do.\n\nArgs:\n  a: x\n  rest: x\n  a.key: x"), []),
        (function("f(a, **style)", "Do.\n\nArgs:\n  a: x\n  color: x"), []),
        (function("f(a, b, **style)", "Do.\n\nArgs:\n  a: x\n  color: x"), ["missing-param b"]),
        (function("f(a, b)", "Do.\n\nArgs:\n  a - x\n  c: x"), []),
        (function("f()", "Do.\n\nReturns:\n  The sum.", "print(1)"), ["extra-return"]),
        (function("f()", "Do.\n\n:rtype: int", "if x:\n        raise Bad"), ["extra-return"]),
        (function("f()", "Do.\n\nReturns:\n  None.", "print(1)"), []),
        (function("f()", "Do.\n\nReturns:\n  The sum.", "raise NotImplementedError"), []),
        (function("f()", "Do.\n\nReturns:\n  The sum.", "..."), []),
        (function("f()", "Do.\n\nReturns:\n  The rows.", "yield 1"), []),
        (function("f(a, b)", "Do.\n\n:param a: x").replace(":\n", ":  # codegloss: ignore\n", 1), []),
        (
            "# codegloss: ignore[missing-param:b]\n@wrap\n" + function("f(a, b, c)", "Do.\n\n:param a: x"),
            ["missing-param c"],
        ),
    ],
)
def test_python_rules(project, code, expected):
    (project / "a.py").write_text(code)
    assert found(project) == expected


@pytest.mark.parametrize(
    ("member", "expected"),
    [
        ("/** @param a x */ <T> void f(T a, int b) {}", ["missing-param <T>", "missing-param b"]),
        ("/** @param from x */ void f(int source) {}", ["renamed-param from"]),
        ("/** @param a x */ @Override void f(int a, int b) {}", []),
        ("/** @return the sum */ void f() {}", ["extra-return"]),
        ("/// @param gone x\nvoid f() {}", ["extra-param gone"]),
        ("/** @return the sum */\n// codegloss: ignore[extra-return]\nvoid f() {}", []),
    ],
)
def test_java_rules(project, member, expected):
    (project / "A.java").write_text(f"class A {{\n{member}\n}}")
    assert found(project) == expected


def test_a_name_is_stale_only_if_the_code_once_had_it(project):
    doc = "Wait `timeout` seconds, as read_config and `never_here` say."
    (project / "a.py").write_text(function("wait(timeout)", doc, "return read_config(timeout)"))
    commit(project)
    assert found(project) == []
    git(project, "mv", "a.py", "b.py")
    commit(project)
    (project / "b.py").write_text(function("wait(delay)", doc, "return load(delay)") + "timeout = 1\n")
    assert found(project) == ["stale-name read_config", "stale-name timeout"]
    commit(project)
    assert found(project / "b.py") == ["stale-name read_config", "stale-name timeout"]


def test_since_checks_only_changed_functions(project):
    (inner := project / "inner").mkdir()
    (inner / "pyproject.toml").touch()
    old, changed = function("old(a, b)", ":param a: x"), function("changed(a)", ":param a: x")
    (inner / "a.py").write_text(old + changed)
    commit(project)
    (inner / "a.py").write_text("\n\n" + old + changed.replace("(a)", "(a, c)"))
    (inner / "untracked.py").write_text(function("new(a, d)", ":param a: x"))
    assert found(project, since="HEAD") == ["missing-param c", "missing-param d"]
    with pytest.raises(CodeglossError, match="no commit"):
        found(project, since="--output=x")


def test_a_baseline_hides_todays_findings_and_no_others(project):
    for name in ("a.py", "b.py"):
        (project / name).write_text(function("f(a, b)", ":param a: x"))
        checker = Checker([project / name], baseline=False)
        checker.accept(list(checker.exact()), list(RULES))
    (project / "a.py").write_text("\n\n" + function("f(a, b, c)", ":param a: x"))
    assert found(project) == ["missing-param c"]
    assert len(found(project, baseline=False)) == 3


def test_several_processes_find_the_same_as_one(project):
    for number in range(80):
        (project / f"m{number}.py").write_text(function(f"f(a, b{number})", ":param a: x") if number else "def (")
    errors = []
    one, two = (list(Checker([project], on_error=errors.append).exact(processes)) for processes in (1, 2))
    assert one == two and len(one) == 79 and [error.path for error in errors] == [str(project / "m0.py")] * 2


def test_coverage_counts_what_write_would_document(project):
    (project / "a.py").write_text(function("f()", "Do.") + "def g(): pass\ndef _h(): pass\ndef test_g(): pass\n")
    checker = Checker([project])
    assert not list(checker.exact())
    assert [(each.documented, each.functions) for each in checker.coverage()] == [(1, 2)]


def mismatches(project, open_model):
    checker = Checker([project])
    list(checker.exact())
    return list(checker.mismatches(open_model))


def test_a_pasted_comment_is_a_mismatch_and_a_fitting_one_needs_no_model(project):
    original = function("delete_user(user)", "Delete user account.", "return accounts.delete(user)")
    (project / "a.py").write_text(original + function("send_mail(mail)", "Send mail.", "smtp.send(mail)"))
    assert mismatches(project, lambda: pytest.fail("opened the model")) == []
    (project / "a.py").write_text(original + function("send_mail(mail)", "Delete user account.", "smtp.send(mail)"))
    (finding,) = mismatches(project, lambda: Scripted("Send the mail."))
    assert (finding.name, finding.rule, finding.suggestion) == ("send_mail", "mismatch", "Send the mail.")
    assert "delete_user" in finding.message


def test_likelihoods_are_kept_so_that_a_second_check_needs_no_model(monkeypatch):
    add, send = (lone_function(f"def {code}", "python") for code in ("add(a, b): return a + b", "send(m): smtp(m)"))
    pairs = [(add, "Add two numbers."), (send, "Add two numbers."), (add, "Add two numbers.")]
    first = Session(Settings("small")).likelihoods(pairs)
    assert first[0] == first[2] > first[1]
    monkeypatch.setattr("codegloss.summaries.local.prepared", None)
    assert Session(Settings("small")).likelihoods(pairs[::-1]) == first[::-1]
