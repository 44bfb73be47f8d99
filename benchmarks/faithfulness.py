"""How often does a draft lose a word when its attention focus is deleted, and how often with a random token?

The random token is an identifier, keyword or number of the same function, as the focus is.
"""

import random
import re
from collections import Counter, defaultdict

from function_sample import in_time, parser, sample

from codegloss.source.function import Span
from codegloss.summaries.removals import Removal, name_spans
from codegloss.summaries.sentences import meaningful_words


def everywhere(span, tokens, subject):
    """Remove a token with all its twins. The function's name also stands outside the code."""
    if span in name_spans(subject.function):
        return Removal(name=True)
    return Removal(code=tuple(twin for twin in tokens if subject.code[slice(*twin)] == subject.code[slice(*span)]))


def main():
    options = parser(__doc__, functions=500)
    options.add_argument("--everywhere", action="store_true", help="delete every occurrence of either token")
    arguments = options.parse_args()
    session, functions = sample(arguments)
    model, chance, tallies = session.model, random.Random(arguments.seed), defaultdict(Counter)
    done = 0
    for function in in_time(functions, arguments.minutes):
        done += 1
        (draft,) = model.draft([subject := session.job(function).subject])
        tokens = [Span(*match.span()) for match in re.finditer(r"\w+", subject.code)]
        control = chance.choice(tokens)  # one serves all the function's words
        spans = list(dict.fromkeys([control, *draft.attended.values()]))
        removals = [everywhere(s, tokens, subject) if arguments.everywhere else Removal(code=(s,)) for s in spans]
        texts = model.redraft(draft, [removal.from_subject(subject) for removal in removals])
        said = dict(zip(spans, map(meaningful_words, texts), strict=True))
        for word, focus in draft.attended.items():
            place = "focus on the name" if focus in name_spans(function) else "focus elsewhere"
            for group in ("all", function.language, place):
                tallies[group].update(words=1, focus=word not in said[focus], random=word not in said[control])
    print(f"{done} functions")
    for group, tally in sorted(tallies.items()):
        focus, control = tally["focus"] / tally["words"], tally["random"] / tally["words"]
        ratio = f"{focus / control:.2f}x" if control else "-"
        print(f"{group:18} {tally['words']:5} words; lost with the focus {focus:.1%}, at random {control:.1%}: {ratio}")


if __name__ == "__main__":
    main()
