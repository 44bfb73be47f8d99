"""Compare fast deletion with the plain algorithm, for focuses and for speed, and with the attention interpreter.

The plain runs use the same engine with all reuse turned off. Times are processor seconds, and the three take turns
on each function, so that a busy machine slows them alike.
"""

import time
from collections import Counter

from function_sample import in_time, parser, sample

from codegloss.runtime.folders import ModelFolder
from codegloss.summaries.deletion import by_deletion, by_plain_deletion, mutants
from codegloss.summaries.local import LocalModel
from codegloss.summaries.removals import name_spans


def timed(interpret, model, draft):
    started = time.process_time()
    (evidence,) = interpret(model, [draft])
    return evidence, time.process_time() - started


def one_at_a_time(model, drafts):
    class Unbatched:
        def draft(self, subjects):
            return [sentence for subject in subjects for sentence in model.draft([subject])]

    return by_plain_deletion(Unbatched(), drafts)


def agreement(draft, evidence):
    """Count the words whose attended token is itself a deletion focus of theirs, and how many would by chance."""
    tokens = [span for span in mutants(draft.subject) if draft.subject.code[span.start : span.end].isidentifier()]
    tally = Counter()
    for word, attended in draft.attended.items():
        focuses = [each.span for each in evidence if word in each.words]
        tally["words"] += 1
        if attended in name_spans(draft.subject.function):  # deletion leaves its copies in the prompt
            tally["name"] += 1
        elif focuses and tokens:
            tally["with a focus"] += 1
            tally["same"] += attended in focuses
            tally["chance"] += sum(token in focuses for token in tokens) / len(tokens)
            tally["inside"] += any(start <= attended.start and attended.end <= end for start, end in focuses)
    return tally


def main():
    options = parser(__doc__, functions=200)
    options.add_argument("--unbatched-every", type=int, default=1, metavar="N", help="run one at a time on every Nth")
    arguments = options.parse_args()
    session, functions = sample(arguments)
    fast, plain = session.model, LocalModel(ModelFolder.find(arguments.model), arguments.threads, reuse=False)
    plain.draft([session.job(functions[0]).subject])  # loads the network
    total = Counter()
    for number, function in enumerate(in_time(functions, arguments.minutes)):
        (draft,) = fast.draft([session.job(function).subject])
        evidence, fast_time = timed(by_deletion, fast, draft)
        expected, batched_time = timed(by_plain_deletion, plain, draft)
        total.update(fast=fast_time, batched=batched_time, mutants=len(mutants(draft.subject)))
        total.update(agreement(draft, evidence), done=1, equal=evidence == expected)
        if evidence != expected:
            print(f"differs: {function.path}:{function.line}", flush=True)
        if number % arguments.unbatched_every == 0:
            total.update(unbatched=timed(one_at_a_time, plain, draft)[1], fast_on_those=fast_time, those=1)

    print(f"Same focuses on {total['equal']} of {total['done']} functions ({total['mutants']} mutants)")
    slow, quick = total["batched"], total["fast"]
    print(f"Fast {quick:.1f} s, plain in batches {slow:.1f} s: {slow / quick:.2f}x")
    if total["those"]:
        slow, quick = total["unbatched"], total["fast_on_those"]
        print(f"On {total['those']} of them: fast {quick:.1f} s, one at a time {slow:.1f} s: {slow / quick:.2f}x")
    found = total["with a focus"]
    print(f"Of {total['words']} words, attention gives {total['name']} to the function's name.")
    if not found:
        return
    print(f"Deletion finds a focus for {found} of the others. Of those, the attended token")
    print(f"  is one of the focuses: {total['same'] / found:.1%} (a random identifier: {total['chance'] / found:.1%})")
    print(f"  lies within one: {total['inside'] / found:.1%}")


if __name__ == "__main__":
    main()
