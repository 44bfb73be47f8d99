"""Run the method over many functions: in batches, side by side, and with results in order as they are ready."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor

from codegloss.summaries.context import Job
from codegloss.summaries.deletion import by_deletion
from codegloss.summaries.method import TwoStages
from codegloss.summaries.protocol import Part, Summarizer
from codegloss.summaries.results import Result, ResultCache
from codegloss.summaries.sentences import finish

_Batch = list[tuple[Job, Future[Result]]]
_SMALLEST_BATCH = 8
_LONGEST_WAIT = 256  # cached results held back while a batch ahead of them fills


def stream(
    jobs: Iterable[Job], count: int, method: TwoStages, cache: ResultCache | None, sections: bool
) -> Iterator[Result]:
    """Yield the result of each of `count` jobs. If all are cached, the model is never loaded."""
    # Mutants fill a batch by themselves, and would push the other drafts out of the key-value cache.
    size = 1 if method.interpret is by_deletion else method.model.batch_size
    pool: ThreadPoolExecutor | None = None
    lanes = 1
    results: deque[Future[Result]] = deque()
    running: deque[Future[None]] = deque()
    batch: _Batch = []

    def work(batch: _Batch) -> None:
        try:
            computed = _results([job for job, _ in batch], method, sections)
        except BaseException as error:
            batch[0][1].set_exception(error)
            return
        for (job, future), result in zip(batch, computed, strict=True):
            if cache:
                cache.put(job, result)
            future.set_result(result)

    try:
        for done, job in enumerate(jobs, 1):
            results.append(Future())
            if cached := cache and cache.get(job):
                results[-1].set_result(cached)
            else:
                batch.append((job, results[-1]))
            left = count - done + len(batch)
            full = len(batch) >= min(size, max(_SMALLEST_BATCH, left / 2))  # near the end, leave work for each lane
            if batch and (full or done == count or len(results) >= _LONGEST_WAIT):
                if not pool:
                    pool = ThreadPoolExecutor(lanes := method.model.lanes(left))
                running.append(pool.submit(work, batch))
                batch = []
                if len(running) > lanes + 1:
                    running.popleft().result()
            while results and (results[0].done() or (done == count and not batch)):
                yield results.popleft().result()
    finally:
        if pool:
            pool.shutdown(wait=False, cancel_futures=True)


def in_batches[T, R](model: Summarizer, work: Callable[[Sequence[T]], Iterable[R]], items: Sequence[T]) -> list[R]:
    """Do other work with the model, side by side likewise."""
    batches = [items[start : start + model.batch_size] for start in range(0, len(items), model.batch_size)]
    pool = ThreadPoolExecutor(model.lanes(len(items)) if items else 1)
    try:
        return [result for results in pool.map(work, batches) for result in results]
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


def _results(jobs: Sequence[Job], method: TwoStages, sections: bool) -> list[Result]:
    outcomes = method(jobs)
    descriptions: list[dict[Part, str]] = [{} for _ in jobs]
    if wanted := [
        (index, part) for index, job in enumerate(jobs) if sections for part in job.subject.function.described_parts()
    ]:
        sentences = method.model.describe([(jobs[index].subject, part) for index, part in wanted])
        for (index, part), sentence in zip(wanted, sentences, strict=True):
            descriptions[index][part] = finish(sentence.text, sentence.complete)
    weights = method.model.confidence_weights
    return [Result.of(outcome, weights, described) for outcome, described in zip(outcomes, descriptions, strict=True)]
