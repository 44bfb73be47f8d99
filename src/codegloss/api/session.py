"""A model, its settings and the projects that it reads."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache, cached_property
from itertools import tee
from pathlib import Path

from codegloss.api.models import interpreter_for, open_model
from codegloss.api.records import Summary
from codegloss.errors import CodeglossError, ignore
from codegloss.retrieval.projects import index_files
from codegloss.settings import Settings
from codegloss.source.function import Function
from codegloss.source.project import project_root
from codegloss.source.walk import source_files
from codegloss.storage import Store, code_version, digest
from codegloss.summaries.context import Job, Project
from codegloss.summaries.method import INTERPRETERS, TwoStages, subject_key
from codegloss.summaries.protocol import Subject, Summarizer
from codegloss.summaries.results import ResultCache
from codegloss.summaries.stream import in_batches, stream


class Session:
    def __init__(
        self,
        settings: Settings,
        paths: Sequence[str | Path] = (),
        model: Summarizer | None = None,
        ray: str | None = None,
    ) -> None:
        """`paths` are those that the user named. Where they lie in no project, they are the project."""
        self.settings, self.paths, self.ray = settings, paths, ray
        if model and ray:
            raise CodeglossError("a summarizer of your own cannot run on a Ray cluster")
        self.model = model or open_model(settings)
        self._projects: dict[Path | None, Project] = {}
        self._real_path = cache(lambda path: Path(path).resolve())
        self._root = cache(project_root)

    def summaries(
        self, functions: Sequence[Function], sections: bool = False, project: Project | None = None
    ) -> Iterator[Summary]:
        """Summarize functions in order, each in the context of its own project or of the one given."""
        jobs = (self.job(function, project) for function in functions)
        return self.summaries_of(functions, jobs, sections)

    def summaries_of(
        self, functions: Sequence[Function], jobs: Iterator[Job], sections: bool = False
    ) -> Iterator[Summary]:
        to_run, to_show = tee(jobs)
        if self.ray:
            from codegloss.api.cluster import on_cluster  # it makes sessions of its own

            results = on_cluster(self.ray, self, to_run, sections)
        else:
            results = stream(to_run, len(functions), self.method(), self.result_cache(sections), sections)
        for result, function, job in zip(results, functions, to_show, strict=True):
            yield Summary.of(function, job.subject.context, result)

    def method(self) -> TwoStages:
        interpret = INTERPRETERS[interpreter_for(self.model, self.settings)]
        return TwoStages(self.model, interpret, settle=self.settings.revision != "plain")

    def result_cache(self, sections: bool = False) -> ResultCache | None:
        settings = self.model.identity, interpreter_for(self.model, self.settings), self.settings.revision, sections
        return ResultCache(*settings) if self.settings.cache else None

    def job(self, function: Function, project: Project | None = None) -> Job:
        """Gather what the project says about a function, as far as the settings want it."""
        if not (self.settings.context and self.model.reads_context):
            return Job(Subject.of(function, budget=self.model.code_budget))
        if not project:
            path = self._real_path(function.path)
            project, function = self._project(self._root(path.parent)), replace(function, path=str(path))
        if self.settings.revision == "plain" or self.settings.interpreter == "none":
            return Job(project.subject(function))
        return project.job(function)

    def likelihoods(self, pairs: Sequence[tuple[Function, str]]) -> list[float]:
        """Return the log-probability of each sentence as a summary of its function, without context."""
        store, version = Store("summaries", self.settings.cache), (code_version(), self.model.identity)
        subjects = [(Subject.of(function), sentence) for function, sentence in pairs]
        keys = [digest(version, subject_key(subject), sentence) for subject, sentence in subjects]
        known = {key: store.load(key) for key in keys}
        missing = {key: pair for key, pair in zip(keys, subjects, strict=True) if known[key] is None}
        computed = in_batches(self.model, self.model.likelihoods, list(missing.values()))
        for key, logprobs in zip(missing, computed, strict=True):
            known[key] = sum(logprobs)
            store.save(key, known[key])
        return [known[key] for key in keys]

    def _project(self, root: Path | None) -> Project:
        if root not in self._projects:
            named = [file for file in self._named_files if self._root(file.parent) == root]
            others = source_files([root] if root else [], self.settings.exclude, ignore)
            # A link that leads out of the project brings no context with it.
            inside = (file for file in map(Path.resolve, others) if root and file.is_relative_to(root))
            self._projects[root] = Project(index_files([*named, *inside], root, self.settings.cache))
        return self._projects[root]

    @cached_property
    def _named_files(self) -> list[Path]:
        return [self._real_path(str(file)) for file in source_files(self.paths, self.settings.exclude, ignore)]
