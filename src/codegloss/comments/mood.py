"""Tell "Return the name" from "Returns the name", and turn one into the other."""

import re
from importlib.resources import files

IMPERATIVE, DESCRIPTIVE = "imperative", "descriptive"


def _third_person(verb: str) -> str:
    if re.search(r"[^aeiou]y$", verb):
        return verb[:-1] + "ies"
    return verb + ("es" if verb.endswith(("s", "x", "z", "ch", "sh", "o")) else "s")


_THIRD_PERSON = {verb: _third_person(verb) for verb in (files(__package__) / "verbs.txt").read_text("utf-8").split()}
_CONVERSIONS = {DESCRIPTIVE: _THIRD_PERSON, IMPERATIVE: {third: verb for verb, third in _THIRD_PERSON.items()}}

_PREAMBLE = re.compile(
    r"(?:this (?:function|method) (?:will |is (?:used to )?)?|this is )?"
    r"(?:(?:an? )?(?:\w+ )?(?:helper|function|method) (?:to|that|which) |used to )?",
    re.IGNORECASE,
)
_CONSTRUCTOR = re.compile(r"^(?:(?:the|an?) )?constructor (?:for|of) ", re.IGNORECASE)
_OPENING = re.compile(r"((?:\w{3,}ly )?)([A-Za-z]+)(?= (?!of |is |are )|[.,]|$)")
# A later verb of the same subject: "Read and return", "Read the file and return its lines".
_PAIRED = re.compile(r"^((?:,| and| or) )([a-z]+)\b")
_LATER = re.compile(r"((?:,| and| or| then) )([a-z]+)(?= (?:an?|the|its?|them|their|all|any|each|[Tt]rue|None|null)\b)")
_SUBCLAUSE = re.compile(r" (?:that|which|who|if|whether|when|to(?! an? | the ))\b")


def mood_of(sentence: str) -> str | None:
    """Return the mood of a sentence that opens with a verb we know."""
    opening = _OPENING.match(sentence)
    word = opening[2].lower() if opening else ""
    return IMPERATIVE if word in _THIRD_PERSON else DESCRIPTIVE if word in _CONVERSIONS[IMPERATIVE] else None


def in_mood(sentence: str, mood: str) -> str:
    """Return the sentence in this mood; unchanged if it does not open with a verb we know."""
    direct = _CONSTRUCTOR.sub("Construct ", _PREAMBLE.sub("", sentence, count=1))
    if mood_of(direct) and not mood_of(sentence):
        sentence = direct[0].upper() + direct[1:]
    conversion, opening = _CONVERSIONS[mood], _OPENING.match(sentence)
    if not opening or opening[2].lower() not in conversion:
        return sentence

    def convert(match: re.Match[str]) -> str:
        return match[1] + conversion.get(match[2], match[2])

    rest = _PAIRED.sub(convert, sentence[opening.end() :])
    cut = subclause.start() if (subclause := _SUBCLAUSE.search(rest)) else len(rest)
    verb = conversion[opening[2].lower()]
    return (opening[1] + verb if opening[1] else verb.capitalize()) + _LATER.sub(convert, rest[:cut]) + rest[cut:]
