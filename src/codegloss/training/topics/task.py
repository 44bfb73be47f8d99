"""One setting of the study: a split, a number of topics, and the targets that follow from them."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from codegloss.topic_model.arrays import Matrix
from codegloss.topic_model.scores import cross_entropy
from codegloss.training.topics.fitting import Curves
from codegloss.training.topics.libraries import Library, Split
from codegloss.training.topics.projects import Project
from codegloss.training.topics.targets import CleanTopics, PaperTopics


class Setting(NamedTuple):
    topics: int
    by_module: bool = False
    clean: bool = False

    @property
    def is_the_papers(self) -> bool:
        return not (self.by_module or self.clean)

    def __str__(self) -> str:
        return f"{self.topics} topics, {'by module' if self.by_module else 'random'}{', cleaner comments' * self.clean}"


@dataclass
class Outcome:
    predictions: Matrix  # for every function
    curves: Curves = field(default_factory=Curves)


@dataclass
class Task:
    setting: Setting
    library: Library
    more: list[Project]  # documented Python from elsewhere
    epochs: int
    seed: int
    outcomes: dict[str, Outcome] = field(default_factory=dict)  # of the rows so far

    @cached_property
    def split(self) -> Split:
        return self.library.split(self.setting.by_module, self.seed)

    @cached_property
    def project(self) -> Project:
        return Project.of(self.library.functions)

    @cached_property
    def topics(self) -> PaperTopics | CleanTopics:
        training, count = [self.library.functions[row] for row in self.split.train], self.setting.topics
        return CleanTopics(training, count) if self.setting.clean else PaperTopics(training, count, self.seed)

    @cached_property
    def targets(self) -> Matrix:
        return self.topics.of_comments(self.library.functions)

    def validation_loss(self, predictions: Matrix) -> float:
        return cross_entropy(self.targets[self.split.valid], predictions[self.split.valid])
