"""Words of identifiers and of prose."""

import re
from functools import lru_cache

import Stemmer

_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+|[^\W\dA-Za-z_]+")

# NLTK's English stop list, which is what ICSER's keyword extractor uses.
_STOP_LIST = """
a about above after again against ain all am an and any are aren aren't as at be because been before being below
between both but by can couldn couldn't d did didn didn't do does doesn doesn't doing don don't down during each few
for from further had hadn hadn't has hasn hasn't have haven haven't having he her here hers herself him himself his
how i if in into is isn isn't it it's its itself just ll m ma me mightn mightn't more most mustn mustn't my myself
needn needn't no nor not now o of off on once only or other our ours ourselves out over own re s same shan shan't she
she's should should've shouldn shouldn't so some such t than that that'll the their theirs them themselves then there
these they this those through to too under until up ve very was wasn wasn't we were weren weren't what when where
which while who whom why will with won won't wouldn wouldn't y you you'd you'll you're you've your yours yourself
yourselves
"""
STOP_WORDS = frozenset(_STOP_LIST.split())


def split_words(text: str) -> list[str]:
    """Return the lower-cased words of a text, with camelCase and snake_case taken apart."""
    return " ".join(_WORD.findall(text)).lower().split()


def content_words(text: str) -> list[str]:
    """Return `split_words` without the stop words."""
    return [word for word in split_words(text) if word not in STOP_WORDS]


@lru_cache(1 << 17)
def stem(word: str) -> str:
    stemmed: str = Stemmer.Stemmer("english", 0).stemWord(word)  # one stemmer must not serve two threads
    return stemmed
