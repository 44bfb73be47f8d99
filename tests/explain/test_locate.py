import pytest

from codegloss.api.locate import locate
from codegloss.errors import FileError

JAVA = """class A {
    int size() {
        return new Object() { int inner() {
            return 1; } }.inner();
    }
    void put(int x) {}
    void put(long x) {}

    class B { int size() { return 2; } }
}
"""


@pytest.fixture(autouse=True)
def java(shop):
    (shop / "A.java").write_text(JAVA)


@pytest.mark.parametrize(
    ("target", "line"),
    [("::A.size", 2), ("::B.size", 9), ("::inner", 3), (":7", 7), (":4", 3), (":5", 2)],
)
def test_a_name_or_a_line_finds_the_function(target, line):
    assert locate(f"A.java{target}").line == line


@pytest.mark.parametrize(
    ("target", "cause"),
    [
        ("A.java::put", r"choose one.*: A.put\(int\) \(line 6\), A.put\(long\) \(line 7\)$"),
        ("A.java::size", r"A.size \(line 2\), A.B.size \(line 9\)$"),
        ("A.java::putt", r"no function named putt; it has A.put\(int\) \(line 6\)"),
        ("A.java:99", r"no function at line 99; the nearest are A.B.size"),
        ("shop.py", r"choose one.*Shop.total_price"),
        ("missing.py::f", "missing.py: No such file"),
        ("A.java:put", "name a function as FILE::NAME"),
    ],
)
def test_an_ambiguous_or_unknown_name_lists_the_candidates(target, cause):
    with pytest.raises(FileError, match=cause):
        locate(target)
