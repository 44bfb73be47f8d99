import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from puppet import Puppet

either_interpreter = pytest.mark.parametrize("interpreter", ["attention", "deletion"])


def sources(explanation, stage="summary"):
    """Return each word's basis, followed by the text of its code and the names of its comments."""
    return {
        word: (basis, *dict.fromkeys(explanation.function.code[a:b] for a, b in spans), *(c.name for c in comments))
        for word, basis, spans, comments in getattr(explanation, f"{stage}_evidence")
    }


@either_interpreter
def test_each_word_is_traced_to_its_true_source_wherever_attention_fell(explain_with, interpreter):
    rules = {
        "Quickly": "",
        "add": r"\bsum\b",
        "costs": "cost",
        "price": "total_price",
        "bill": "total_price",
        "kilograms": "kilograms",
        "customs": "duty",
        "groceries": "groceries",
    }
    explanation = explain_with(
        Puppet(rules, {"add": "sum"} | dict.fromkeys(["price", "quickly"], "coupon")), interpreter=interpreter
    )
    expected = {
        "quickly": ("nothing",),
        "add": ("code", "sum"),
        "costs": ("code", "cost"),
        "price": ("name", "total_price"),
        "bill": ("name", "total_price"),
        "kilograms": ("neighbour", "total_weight"),
        "customs": ("neighbour", "total_tax"),
        "groceries": ("neighbour", "Shop"),
    }
    assert sources(explanation, "draft") == sources(explanation) == expected


@either_interpreter
def test_code_that_merely_spells_a_word_from_elsewhere_gets_no_credit(explain_with, interpreter):
    explanation = explain_with(Puppet({"basket": "Weigh the"}, {"basket": "basket"}), interpreter=interpreter)
    assert sources(explanation) == {"basket": ("neighbour", "total_weight")}


def test_sources_that_stand_in_for_each_other_are_all_named(explain_with):
    basis, name, *comments = sources(explain_with(Puppet({"total": "total"})))["total"]
    assert (basis, name, sorted(comments)) == ("name", "total_price", ["total_tax", "total_weight"])


@either_interpreter
def test_words_that_only_the_revision_has_are_traced_too(explain_with, interpreter):
    rules = {
        "Discount": r"apply_rebate\(amount, coupon\), 2",
        "voucher": "REVISION.*voucher",
        "cents": r"(?s)\b2\b.*REVISION",
    }
    explanation = explain_with(Puppet(rules, {"discount": "apply_rebate"}), interpreter=interpreter, context=True)
    assert explanation.draft == "Discount."
    assert sources(explanation)["voucher"][0] == "neighbour"
    assert sources(explanation)["voucher"][1].startswith("apply_rebate")
    # Attention never fell on the 2, and no other code may take its place.
    assert sources(explanation)["cents"] == (("code", "2") if interpreter == "deletion" else ("nothing",))


def test_the_name_is_removed_from_the_code_and_from_other_comments_too(explain_with, shop):
    (shop / "a.py").write_text(
        'def walk(n):\n    return walk(n - 1)\n\ndef other(n):\n    """Just like walk."""\n    return other(n - 1)\n'
    )
    explanation = explain_with(Puppet({"Stroll": "walk"}), "a.py::walk")
    assert sources(explanation) == {"stroll": ("name", "walk")}
    assert len(explanation.summary_evidence[0].spans) == 2


OUTSIDE = ["total_price", "kilograms", "duty", "groceries", "Shop"]
WORDS = st.sampled_from(["basket", "amount", "cost", "price", "euros", "zebra", "round"])


@settings(derandomize=True, deadline=None, max_examples=25, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.dictionaries(WORDS, st.sampled_from(OUTSIDE), min_size=1), WORDS)
def test_code_is_never_credited_for_a_word_that_came_from_elsewhere(explain_with, rules, token):
    explanation = explain_with(Puppet(rules, dict.fromkeys(rules, token)))
    assert {each.word for each in explanation.summary_evidence} == set(rules)
    assert all(each.basis in ("name", "neighbour") for each in explanation.summary_evidence)


def test_without_an_interpreter_there_is_one_request_and_no_evidence(explain_with):
    model = Puppet({"Add": "sum"})
    explanation = explain_with(model, interpreter="none")
    assert (explanation.summary, explanation.summary_evidence, model.calls) == ("Add.", (), 1)


def test_a_cached_explanation_follows_its_function_down_the_file(explain_with, shop, monkeypatch):
    monkeypatch.setenv("CODEGLOSS_CACHE", str(shop / ".cache"))
    model = Puppet({"costs": "cost", "kilograms": "kilograms"})
    before, calls = explain_with(model, cache=True).to_json(), model.calls
    (shop / "shop.py").write_text("\n" + (shop / "shop.py").read_text())
    after = explain_with(model, cache=True).to_json()
    assert model.calls == calls
    assert before["summary_evidence"][0]["code"] == [{"text": "cost", "start": (6, 26), "end": (6, 30)}]
    assert after["summary_evidence"][0]["code"] == [{"text": "cost", "start": (7, 26), "end": (7, 30)}]
    assert after["context"][after["summary_evidence"][1]["context"][0]]["line"] == 10
