"""How often does a draft lose a word when its attention focus is deleted, and how often with a random token?

The random token is an identifier, keyword or number of the same function, as the focus is. The prompt repeats the
function's name outside the code, so deleting that token, as focus or at random, is scored in two ways: with those
copies and without them.
"""

import random
import re
from collections import Counter, defaultdict

from function_sample import in_time, parser, sample

from codegloss.source.function import Span
from codegloss.summaries.removals import Removal, name_spans
from codegloss.summaries.sentences import meaningful_words

NO_NAME = Removal(name=True)


def main():
    arguments = parser(__doc__, functions=500).parse_args()
    session, functions = sample(arguments)
    model, chance, tallies = session.model, random.Random(arguments.seed), defaultdict(Counter)
    done = 0
    for function in in_time(functions, arguments.minutes):
        done += 1
        (draft,) = model.draft([subject := session.job(function).subject])
        control = chance.choice([Span(*match.span()) for match in re.finditer(r"\w+", subject.code)])
        alone = {span: Removal(code=(span,)) for span in (control, *draft.attended.values())}
        copies = {span: NO_NAME if span in name_spans(function) else removal for span, removal in alone.items()}
        removals = [*alone.values(), NO_NAME]
        texts = model.redraft(draft, [removal.from_subject(subject) for removal in removals])
        said = dict(zip(removals, map(meaningful_words, texts), strict=True))
        for word, focus in draft.attended.items():
            place = "focus on the name" if focus in name_spans(function) else "focus elsewhere"
            rows = dict.fromkeys(("all", function.language, place), (copies[focus], copies[control]))
            rows["name's copies kept"] = alone[focus], alone[control]
            rows["always the name"] = NO_NAME, copies[control]
            for group, (chosen, other) in rows.items():
                tallies[group].update(words=1, focus=word not in said[chosen], random=word not in said[other])
    print(f"{done} functions")
    for group, tally in sorted(tallies.items()):
        focus, control = tally["focus"] / tally["words"], tally["random"] / tally["words"]
        ratio = f"{focus / control:.2f}x" if control else "-"
        print(f"{group:18} {tally['words']:5} words; lost with the focus {focus:.1%}, at random {control:.1%}: {ratio}")


if __name__ == "__main__":
    main()
