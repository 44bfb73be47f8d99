import ast

from puppet import Puppet

import codegloss
from codegloss.source.parsing import lone_function
from codegloss.summaries.deletion import NeedsValidSyntax, by_deletion, by_plain_deletion, mutants
from codegloss.summaries.protocol import Subject

CODE = """def f(x, key=None):
    log("one " "two", [n for n in x if n],
        sep=f"{key}")
    if not(x): return[]
    return sorted(x, key=lambda n: -n)
"""


class Parser(Puppet, NeedsValidSyntax):
    def draft(self, subjects):
        for subject in subjects:
            ast.parse(subject.code)
        return super().draft(subjects)

    def revise(self, drafts, hints):
        return self.draft([draft.subject for draft in drafts])


def test_a_summarizer_that_parses_gets_only_valid_mutants_and_still_finds_the_focus():
    model = Parser({"Sort": "sorted"})
    drafts = model.draft([Subject.of(lone_function(CODE, "python"))])
    (evidence,) = by_deletion(model, drafts)
    assert [CODE[slice(*each.span)] for each in evidence] == ["sorted", "sorted(x, key=lambda n: -n)"]
    assert [evidence] == by_plain_deletion(model, drafts)


def test_every_java_expression_gets_a_placeholder_of_its_own_length():
    subject = Subject.of(lone_function("int f(int x) { return(x + g(1, 2)); }", "java"))
    codes = [mutant.code for mutant in mutants(subject, placeholders=True).values()]
    assert "int f(int x) { return(y + g(1, 2)); }" in codes and "int f(int x) { return x           ; }" in codes
    assert len(codes) == len(mutants(subject))


def test_the_evidence_is_found_with_valid_code_too(tmp_path):
    (tmp_path / "rows.py").write_text(CODE.replace("def f", "def arrange"))
    explained = codegloss.explain(
        f"{tmp_path}/rows.py::arrange", summarizer=Parser({"Rank": "sorted"}), interpreter="deletion", cache=False
    )
    assert [(each.word, each.basis) for each in explained.summary_evidence] == [("rank", "code")]
