"""`--ray`: run the model on a Ray cluster.

Each job carries its code and its project's context, so workers need no sources and any split gives the same results.
"""

import logging
import os
import pickle
import socket
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import islice
from typing import Any
from urllib.parse import urlsplit

from codegloss.api.session import Session
from codegloss.errors import CodeglossError
from codegloss.settings import Settings, is_address
from codegloss.storage import code_version
from codegloss.summaries.context import Job
from codegloss.summaries.results import Result
from codegloss.summaries.stream import stream

PARCEL = 16  # jobs that travel together, and that a worker's death can cost
_WINDOW = 100_000  # jobs in memory at once


def on_cluster(address: str, session: Session, jobs: Iterator[Job], sections: bool) -> Iterator[Result]:
    """Yield each job's result in order. They are cached here as they arrive, so a new run goes on from them."""
    if is_address(session.settings.model):
        raise CodeglossError("--ray runs a local model on each worker, so it cannot go with --model URL")
    cache = session.result_cache(sections)
    while window := list(islice(jobs, _WINDOW)):
        results = {row: result for row, job in enumerate(window) if cache and (result := cache.get(job))}
        missing = [(row, job) for row, job in enumerate(window) if row not in results]
        arriving = _remote_results(address, session, missing, sections)
        for wanted in range(len(window)):
            while wanted not in results:
                row, results[row] = next(arriving)
                if cache:
                    cache.put(window[row], results[row])
            yield results.pop(wanted)
        list(arriving)  # lets the workers go


class _Worker:
    def __init__(self, settings: Settings, version: tuple[str, str], sections: bool) -> None:
        self.settings, self.version, self.sections = replace(settings, threads=1), version, sections

    @cached_property
    def session(self) -> Session:
        session = Session(self.settings)
        if (code_version(), session.model.identity) != self.version:
            raise CodeglossError("another version of codegloss or of the model is installed there")
        return session

    def __call__(self, parcel: dict[str, bytes]) -> dict[str, bytes]:
        rows, jobs = zip(*pickle.loads(parcel["data"]), strict=True)
        try:
            results = stream(jobs, len(jobs), self.session.method(), None, self.sections)
            return {"data": pickle.dumps(list(zip(rows, results, strict=True)))}
        except CodeglossError as error:  # Ray would bury it in a traceback
            return {"data": pickle.dumps(str(error))}


def _remote_results(
    address: str, session: Session, jobs: Sequence[tuple[int, Job]], sections: bool
) -> Iterator[tuple[int, Result]]:
    if not jobs:
        return
    ray = _connected(address)
    parcels = [{"data": pickle.dumps(jobs[start : start + PARCEL])} for start in range(0, len(jobs), PARCEL)]
    workers = max(1, min(len(parcels), int(ray.cluster_resources().get("CPU", 1))))
    done: Iterable[dict[str, bytes]] = (
        ray.data.from_items(parcels, override_num_blocks=len(parcels))
        .map(
            _Worker,
            fn_constructor_args=(session.settings, (code_version(), session.model.identity), sections),
            compute=ray.data.ActorPoolStrategy(size=workers, max_tasks_in_flight_per_actor=2),
            num_cpus=1,
        )
        .iter_rows()
    )
    try:
        for parcel in done:
            if isinstance(answer := pickle.loads(parcel["data"]), str):
                raise CodeglossError(f"a worker of {address}: {answer}")
            yield from answer
    except ray.exceptions.RayError as error:
        raise CodeglossError(f"the cluster at {address} failed: {str(error).strip().splitlines()[-1]}") from error


def _connected(address: str) -> Any:
    os.environ["RAY_USAGE_STATS_ENABLED"] = "0"
    os.environ.setdefault("RAY_NUM_REDIS_GET_RETRIES", "2")
    try:
        import ray.data
    except ModuleNotFoundError as error:
        raise CodeglossError(f"--ray needs {error.name}: install codegloss with its `ray` extra") from error
    if "://" in address:
        raise CodeglossError("--ray takes the head's HOST:PORT, or auto; Ray Data does not run through Ray Client")
    if not ray.is_initialized():
        try:
            if address not in ("auto", "local"):  # Ray itself would keep trying for many minutes
                place = urlsplit(f"//{address}")
                socket.create_connection((place.hostname or "", place.port or 0), timeout=10).close()
            ray.init(address, logging_level=logging.ERROR, log_to_driver=False)  # standard output is for results
        except (OSError, ValueError) as error:
            raise CodeglossError(f"no Ray cluster at {address}: {error}") from error
    logging.getLogger("ray.data").setLevel(logging.ERROR)
    ray.data.DataContext.get_current().enable_progress_bars = False
    return ray
