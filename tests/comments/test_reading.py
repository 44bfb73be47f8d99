"""Sections, first sentences and mood."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from codegloss.comments.mood import DESCRIPTIVE, IMPERATIVE, in_mood
from codegloss.comments.parse import parse_doc
from codegloss.comments.prose import first_sentence, summary_of
from codegloss.comments.wording import shortened, summary_sentence
from codegloss.source.parsing import lone_function

COMMENTS = {
    "google": "Do.\n\nArgs:\n  size (Tuple(int)): How\n    big.\nReturns:\n  int: Sum.\nRaises:\n  Bad: If so.",
    "numpy": "Do.\n\nParameters\n---\nsize : int\n    How big.\n\nReturns\n---\nint\n Sum.\nRaises\n---\nBad\n If so.",
    "sphinx": "Do.\n\n:param Dict[str, int] size: How\n    big.\n:returns: Sum.\n:rtype: int\n:raises Bad: If so.",
    "epydoc": "Do.\n\n@param size: How\n    big.\n@type size: int\n@return: Sum.\n@raise Bad: If so.",
    "javadoc": "Do.\n@param size How\n  big.\n@return Sum.\n@see Other\n@exception Bad If so.",
}


@pytest.mark.parametrize("style", COMMENTS)
def test_every_style_gives_the_same_entries(style):
    doc = parse_doc(COMMENTS[style], "java" if style == "javadoc" else "python")
    assert (doc.style, doc.understood) == (style, True)
    assert [entry[:3] for entry in doc.entries] == [
        ("param", "size", "How big."),
        ("returns", "", "Sum."),
        ("raises", "Bad", "If so."),
    ]


@pytest.mark.parametrize(
    "text",
    [
        "Do.\n\nArgs:\n    a - the first",
        "Do.\n\nArgs:\na: not indented",
        "Do.\n\nArgs:\n    a: One.\n\n:param b: Two styles at once.",
        "Do.\n\n:param: nameless",
        "Do.\n\nParameters\n----------\nThe same as for `other`.",
    ],
)
def test_a_list_with_stray_lines_is_not_understood(text):
    assert not parse_doc(text, "python").understood


PIECES = ["Args:", "Returns:", "Parameters", "---", ":param", "@param", "{@code", "}", "a", ":", "`", "(", "\n", "  "]


@settings(derandomize=True, deadline=None, max_examples=300, database=None)
@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=2)).map("".join), st.sampled_from(["python", "java"]))
def test_any_text_can_be_read(text, language):
    assert all(0 <= entry.start < entry.end <= text.count("\n") + 1 for entry in parse_doc(text, language).entries)
    assert "\n" not in summary_of(text, language)


@pytest.mark.parametrize(
    ("text", "sentence"),
    [
        ("Uses {@code a.b}, e.g. {@link A#b(int, int) this}. More.", "Uses a.b, e.g. this."),
        ("<p>Gets a <b>List&lt;T&gt;</b> or {@link #other}<p>More", "Gets a List<T> or other"),
        ("Build a :class:`~a.B` from *text* and ``**kwargs``\n\nMore", "Build a B from text and **kwargs"),
        ("Pass *args and **kwargs on. More.", "Pass *args and **kwargs on."),
    ],
)
def test_first_sentence_keeps_the_words_and_drops_the_markup(text, sentence):
    assert first_sentence(text) == sentence


@pytest.mark.parametrize(
    ("doc", "language", "summary"),
    [
        ("Add\nArgs:\n    a: One.", "python", "Add"),
        (":param a: One.", "python", ""),
        ("{@inheritDoc}", "java", ""),
        ("Adds\n@param a one", "java", "Adds"),
        ("{@return the sum}", "java", "Returns the sum."),
    ],
)
def test_a_summary_stops_at_the_first_section(doc, language, summary):
    assert summary_of(doc, language) == summary


@pytest.mark.parametrize(
    ("imperative", "descriptive"),
    [
        ("Copy the file and return its name.", "Copies the file and returns its name."),
        ("Create and push a frame.", "Creates and pushes a frame."),
        ("Recursively apply it.", "Recursively applies it."),
        ("List of names.", "List of names."),
        ("Find tasks that start and stop the clock.", "Finds tasks that start and stop the clock."),
    ],
)
def test_moods_convert_both_ways(imperative, descriptive):
    assert (in_mood(descriptive, IMPERATIVE), in_mood(imperative, DESCRIPTIVE)) == (imperative, descriptive)


@pytest.mark.parametrize(
    ("sentence", "direct"),
    [
        ("This is a helper function that returns one.", "Return one."),
        ("This method will close it.", "Close it."),
        ("The constructor for a set.", "Construct a set."),
        ("Get method to call.", "Get method to call."),
        ("This function is slow.", "This function is slow."),
    ],
)
def test_a_preamble_gives_way_to_its_verb(sentence, direct):
    assert in_mood(sentence, IMPERATIVE) == direct


def test_a_long_summary_loses_detail_but_never_a_condition():
    assert shortened("Sort the rows by name using a stable algorithm.", 30) == "Sort the rows by name."
    condition = "Return True if the user is in the given group."
    assert shortened(condition, 30) == condition


@pytest.mark.parametrize(
    ("said", "written"),
    [
        ("A string for an address", "Return a string for an address."),
        ("The address", "Return the address."),
        ("A helper function that builds it", "Build it."),
    ],
)
def test_a_summary_that_only_names_the_result_gets_its_verb(said, written):
    assert summary_sentence(lone_function("def text(self): return self.street", "python"), said, IMPERATIVE) == written
