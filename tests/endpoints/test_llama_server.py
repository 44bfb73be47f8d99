"""A real llama.cpp server, running the plain SmolLM2 checkpoint with none of our training."""

import contextlib
import json
import shutil
import socket
import subprocess
import time

import httpx
import pytest
from gguf_file import write_gguf

from codegloss.runtime.folders import BASES, download


@pytest.fixture
def llama(tmp_path):
    if not shutil.which("llama-server"):
        pytest.skip("needs llama.cpp's llama-server on the PATH")
    write_gguf(download(*BASES["small"]), model := tmp_path / "model.gguf")
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    options = f"--host 127.0.0.1 --port {port} --threads 1 --ctx-size 4096 --parallel 2 --api-key sesame".split()
    with (tmp_path / "server.log").open("w") as log:
        server = subprocess.Popen(["llama-server", "--model", model, *options], stdout=log, stderr=log)
    try:
        wait_until_ready(server, url := f"http://127.0.0.1:{port}")
        yield url
    finally:
        server.kill()
        server.wait()
        model.unlink()


def wait_until_ready(server, url):
    for _ in range(600):
        with contextlib.suppress(httpx.TransportError):
            if server.poll() is None and httpx.get(f"{url}/health", trust_env=False).is_success:
                return
        time.sleep(0.1)
    pytest.fail("llama-server did not start")


def test_a_real_server_gives_a_sentence_and_its_evidence(codegloss, llama, tmp_path):
    (tmp_path / "tiny.py").write_text("def area(radius):\n    return 3.14 * radius\n")
    arguments = "explain", "tiny.py::area", "--model", llama, "--no-context", "--format", "jsonl"
    refused = codegloss(*arguments)
    assert refused.returncode == 2 and "HTTP 401" in refused.stderr

    result = codegloss(*arguments, CODEGLOSS_API_KEY="sesame", CODEGLOSS_API_OPTIONS='{"max_tokens": 32}')
    assert result.returncode == 0, result.stderr
    explanation = json.loads(result.stdout)
    assert "area" in explanation["draft"] and explanation["summary"].endswith(".") and 0 < explanation["confidence"] < 1
    assert explanation["focuses"]
    assert {each["word"]: each["basis"] for each in explanation["draft_evidence"]}["area"] == "name"
