"""Turn a model's text into sentences that read like the project's own."""

import re
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from codegloss.comments.escaping import visible
from codegloss.comments.mood import in_mood, mood_of
from codegloss.comments.signature import Item, gives_value
from codegloss.source.function import Function
from codegloss.source.words import split_words

# Phrases that only add detail, so that the sentence stays true without them.
_DETAIL = re.compile(
    r"[,;] (?=but |so |which |e\.g|i\.e|such as |\w+ing |optionally |if any|if necessary|and then )|; | \(| --? "
    r"| (?=using |based on |according to |so that |in order to |via |such as |by \w+ing )"
    r"| (?=(?:for|from|with|in|on|of|at) (?:the|a|this) (?:given|specified|provided|current|supplied) )"
)
_CONDITION = re.compile(r"\b(?:if|whether|when|unless|not|no|only|between|that|which|is|are)\b", re.IGNORECASE)


class Wording(NamedTuple):
    """The words of a comment, not yet escaped or laid out."""

    summary: str  # "" when only entries are added to an existing comment
    descriptions: Mapping[Item, str]


def summary_sentence(function: Function, text: str, mood: str) -> str:
    words = visible(text) if re.search(r"[^\W_]", visible(text)) else _name_words(function.short_name)
    words = re.sub(rf"\b({re.escape(function.short_name)})\(\)", r"\1", words)  # linters take it for a signature
    if re.match(r"(?:The|An?|True|Whether) (?!(?:\w+ )?(?:function|method|helper))", words) and (
        verb := _implied_verb(function)
    ):
        words = f"{verb} {words if words.startswith('True') else words[0].lower() + words[1:]}"
    return _sentence(in_mood(words, mood))


def _implied_verb(function: Function) -> str:
    """Return the verb for a summary that only names a value. A property's may stay a noun."""
    marks = " ".join(function.decorators)
    if ".setter" in marks:
        return "Set"
    return "" if "property" in marks else "Yield" if function.yields else "Return" if gives_value(function) else ""


def descriptions_of(
    function: Function, items: Iterable[Item], texts: Mapping[tuple[str, str], str], summary: str
) -> dict[Item, str]:
    """Describe each item with the model's text or, where it had none, with what the names say."""
    described = {}
    for item in items:
        text = visible(texts.get((item.kind, item.name), ""))
        text = text if re.search(r"[^\W_]", text) else _from_names(function, item, summary)
        described[item] = _phrase(text) if function.language == "java" else _sentence(text)
    return described


def shortened(sentence: str, room: int) -> str:
    """Drop trailing detail to fit a line; return the sentence whole if no such cut is enough."""
    if len(sentence) > room:
        for cut in reversed(list(_DETAIL.finditer(sentence, 0, room + 20))):
            head = sentence[: cut.start()].rstrip(",")
            is_whole = len(head.split()) > 2 and head.count("(") == head.count(")") and not head.endswith("ed")
            if len(head) < room and is_whole and not (cut[0] == " " and _CONDITION.search(head)):
                return head + "."
    return sentence


def _sentence(text: str) -> str:
    first = text.partition(" ")[0].rstrip(".,:;!?")
    is_word = re.fullmatch(r"[^\W\d_]+(?:['-][^\W\d_]+)*", first) and first.islower()  # not a name from the code
    return (text[0].upper() + text[1:] if is_word else text).rstrip(" .,:;!?") + "."


def _phrase(text: str) -> str:
    """Javadoc's tags take a phrase, without a capital or a full stop."""
    first = text.partition(" ")[0]
    is_word = first == "A" or first.lower() in ("the", "an", "if", "when", "whether", "true") or mood_of(first)
    return (text[0].lower() + text[1:] if is_word else text).rstrip(" .")


def _from_names(function: Function, item: Item, summary: str) -> str:
    if item.kind == "raises":
        return f"if {function.short_name} fails"
    if item.name.startswith("<"):
        return _type_role(function, item.name.strip("<>"))
    if item.kind == "param":
        return f"the {_name_words(item.name)}"
    told = re.match(r"(?:Return|Get|Yield)s? (.+)", summary)
    return told[1] if told else f"the result of {function.short_name}"


def _type_role(function: Function, variable: str) -> str:
    """Say where a type parameter is used."""
    uses = [(each.annotation, each.name) for each in function.parameters] + [(function.return_type, "the result")]
    exact = (f"the type of {name}" for annotation, name in uses if annotation == variable)
    inside = (f"a type used in {name}" for annotation, name in uses if variable in re.findall(r"\w+", annotation))
    return next(exact, None) or next(inside, f"a type used by {function.short_name}")


def _name_words(name: str) -> str:
    return " ".join(split_words(name)) or f"`{name}`"
