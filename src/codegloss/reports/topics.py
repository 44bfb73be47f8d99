"""Topics as text for a terminal."""

from collections.abc import Iterator, Sequence

from codegloss.api.topic_records import Profile, Survey, Topic
from codegloss.reports.terminal import printable
from codegloss.settings import Level

_TYPICAL, _BAR = 3, 10
_NAME_WIDTH = 34
_WORTH_SHOWING = 0.1


def overview(survey: Survey, top: int) -> Iterator[str]:
    """Yield the lines that give a code base's topics, their shares and their typical functions."""
    shares = survey.shares(top)
    files = len({function.path for function in survey.functions})
    heading = f"{_counted(len(survey.functions), 'function')} in {_counted(files, 'file')}"
    if commented := int(survey.from_comment.sum()):
        heading += f"; {len(survey.words)} topics learnt from {commented:,} comments"
    yield heading
    shown = [topic for topic in shares if topic.weight >= shares[0].weight / 10]
    for topic in shown:
        bar = "#" * max(1, round(_BAR * topic.weight / shares[0].weight))
        yield f"\n{topic.weight:>6.1%} {bar:<{_BAR}} {topic.id:>3}  {printable(' '.join(topic.words[:7]))}"
        for function in survey.typical(topic.id, _TYPICAL):
            yield printable(f"{'':{_BAR + 13}}{function.name:<{_NAME_WIDTH}}  {function.path}:{function.line}")
    if others := len(survey.words) - len(shown):
        yield f"\n{max(0, 1 - sum(topic.weight for topic in shown)):>6.1%} in {_counted(others, 'other topic')}"


def listing(profiles: Sequence[Profile], level: Level) -> Iterator[str]:
    """Yield a line for each function or class under its file, or for each module or package."""
    path = None
    for profile in profiles:
        if level in ("module", "package"):
            yield f"{printable(profile.path)}  ({_counted(profile.functions, 'function')})"
            yield from (f"  {_brief(topic, 6)}" for topic in _notable(profile, 3, _WORTH_SHOWING / 2))
            continue
        if profile.path != path:
            yield "\n" * (path is not None) + printable(path := profile.path)
        briefs = (_brief(topic, 3) for topic in _notable(profile, 2, _WORTH_SHOWING))
        yield f"{profile.line:>6}  {printable(profile.name):<{_NAME_WIDTH}} {'  '.join(briefs)}"


def _notable(profile: Profile, most: int, least: float) -> list[Topic]:
    return [profile.topics[0], *(topic for topic in profile.topics[1:most] if topic.weight >= least)]


def _brief(topic: Topic, words: int) -> str:
    return f"{topic.weight:>4.0%} {printable(' '.join(topic.words[:words]))} [{topic.id}]"


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"
