"""`--ray` on a real local cluster with two workers."""

import json
import os
import socket
import subprocess
import sys
import time
from contextlib import suppress

import psutil
import pytest

from codegloss.api.cluster import PARCEL

COUNT = 4 * PARCEL


@pytest.fixture(scope="module")
def address():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("RAY_USAGE_STATS_ENABLED", "0")
        patch.setenv("RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER", "0")  # on Linux too, this keeps Ray on the loopback address
        from ray.cluster_utils import Cluster

        head = {"num_cpus": 2, "node_ip_address": "127.0.0.1", "include_dashboard": False}
        cluster = Cluster(initialize_head=True, head_node_args=head | {"object_store_memory": 200_000_000})
        yield cluster.address
        cluster.shutdown()


@pytest.fixture
def project(tree):
    # A cache that outlasts the tests must not know these results already.
    documented = f'def load_0(path):\n    """Read ledger {os.getpid()}."""\n    return open(path)\n'
    others = "".join(f"def load_{number}(path):\n    return load_0(path)[{number}]\n" for number in range(1, COUNT))
    return tree({"pyproject.toml": "", "app.py": documented + others})


def working():
    """Return the workers that have loaded the model."""
    processes = psutil.Process().children(recursive=True)
    with suppress(psutil.NoSuchProcess):
        workers = [each for each in processes if each.name().startswith("ray::MapW")]
        return [each for each in workers if any("embeddings.npy" in part.path for part in each.memory_maps())]


def test_the_output_is_one_processs_even_if_a_worker_dies_and_is_kept(project, command, address):
    arguments = ["summarize", "app.py", "--model", "small", "--format", "jsonl"]
    alone = command(*arguments, "--no-cache").stdout
    line = [sys.executable, "-m", "codegloss", *arguments, "--ray", address]
    with subprocess.Popen(line, cwd=project, stdout=subprocess.PIPE, text=True) as run:
        while not (busy := working()):
            assert run.poll() is None
            time.sleep(0.05)
        busy[0].kill()
        assert run.stdout.read() == alone and len(alone.splitlines()) == COUNT
    assert run.returncode == 0
    assert command(*arguments, "--ray", "auto", RAY_TMPDIR=str(project)).stdout == alone  # needs no cluster now


def test_a_workers_complaint_is_one_line(tmp_path, command, address):
    rows = [{"code": "def add(a, b): return a + b", "language": "python"}]
    (tmp_path / "rows.jsonl").write_text("\n".join(map(json.dumps, rows)))
    changed = (
        "from codegloss import storage; storage.code_version = lambda: 'other'; from codegloss.cli import main; main()"
    )
    line = [sys.executable, "-c", changed, "predict", "rows.jsonl", "--model", "small", "--ray", address]
    done = subprocess.run(line, cwd=tmp_path, capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (2, "") and "another version of codegloss" in done.stderr
    assert "Traceback" not in done.stderr


def test_a_repository_cannot_name_a_cluster(project, command):
    (project / "codegloss.toml").write_text('ray = "127.0.0.1:6379"')
    done = command("summarize", "app.py")
    assert done.returncode == 2 and "unknown setting 'ray'" in done.stderr


def test_an_address_without_a_cluster_is_refused(project, command):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        done = command("summarize", "app.py", "--no-cache", "--ray", f"127.0.0.1:{unused.getsockname()[1]}")
    assert done.returncode == 2 and "no Ray cluster at" in done.stderr
