import json
import socket
import threading
import time
from email.utils import formatdate

import pytest
from stand_in import Answer, completion, serve

from codegloss.errors import CodeglossError
from codegloss.runtime import endpoint
from codegloss.runtime.endpoint import Endpoint, Reply

HELLO = [{"role": "user", "content": "hello"}]


@pytest.fixture(autouse=True)
def impatient(monkeypatch):
    monkeypatch.setattr(endpoint, "FIRST_PAUSE", 0.001)
    monkeypatch.delenv("CODEGLOSS_API_KEY", raising=False)


def ask(server):
    return Endpoint(server.url).complete([HELLO])[0]


@pytest.mark.parametrize(
    ("address", "url", "model"),
    [
        ("http://localhost:8080", "http://localhost:8080/v1/chat/completions", None),
        ("http://localhost/v1/#org/coder:7b", "http://localhost/v1/chat/completions", "org/coder:7b"),
        ("https://localhost/ai/chat/completions?v=1#m", "https://localhost/ai/chat/completions?v=1", "m"),
    ],
)
def test_an_address_gives_the_url_and_the_model(address, url, model):
    assert (Endpoint(address).url, Endpoint(address).body(HELLO).get("model")) == (url, model)


@pytest.mark.parametrize(
    "address", ["http://", "http://localhost:x", "http://localhost:99999", "http://me:secret@localhost"]
)
def test_a_bad_address_is_refused_without_repeating_it(address):
    with pytest.raises(CodeglossError, match="address must") as error:
        Endpoint(address)
    assert "secret" not in str(error.value)


@pytest.mark.parametrize(("name", "value"), [("KEY", "se\ncret"), ("TIMEOUT", "nan"), ("OPTIONS", "[]")])
def test_a_bad_variable_is_named(monkeypatch, name, value):
    monkeypatch.setenv(f"CODEGLOSS_API_{name}", value)
    with pytest.raises(CodeglossError, match=f"CODEGLOSS_API_{name}"):
        Endpoint("http://localhost")


def test_the_user_can_change_and_drop_options(monkeypatch):
    monkeypatch.setenv("CODEGLOSS_API_OPTIONS", '{"logprobs": null, "max_tokens": 7}')
    with serve(completion("Hi", "length", logprobs={"content": [{"logprob": -0.5}]})) as server:
        assert ask(server) == Reply("Hi", cut_off=True, log_probabilities=(-0.5,))
    assert server.requests[0].body == {"temperature": 0, "max_tokens": 7, "messages": HELLO}


def test_requests_overlap_up_to_the_limit_and_replies_keep_their_order():
    together, active, counts = threading.Barrier(3, timeout=10), [], []

    def echo(request):
        active.append(request)
        counts.append(len(active))
        together.wait()
        active.remove(request)
        return completion(request.prompt)

    with serve(echo) as server:
        replies = Endpoint(server.url, 3).complete([[{"role": "user", "content": str(n)}] for n in range(9)])
    assert [reply.text for reply in replies] == list("012345678")
    assert max(counts) == 3


@pytest.mark.parametrize(
    "failure",
    [
        Answer(status=429, headers={"Retry-After": "soon"}),
        Answer(status=500),
        Answer("<html>"),
        Answer('{"choices": []}'),
        Answer('{"choices": [{"message": {"content": 5}}]}'),
        Answer('{"choi', headers={"Content-Length": 99}),
    ],
)
def test_a_passing_failure_is_retried_and_a_lasting_one_reported(failure):
    with serve(failure, failure, completion("Fine.")) as server:
        assert ask(server).text == "Fine."
    with serve(failure) as server, pytest.raises(CodeglossError, match=r"^http://127.*\(5 attempts\)$"):
        ask(server)
    assert len(server.requests) == 5


def test_retry_after_is_honoured():
    with serve(Answer(status=429, headers={"Retry-After": 0.3}), completion("Fine.")) as server:
        ask(server)
    assert server.requests[1].time - server.requests[0].time >= 0.3


def test_a_very_long_wait_is_reported_instead():
    busy = Answer(status=503, headers={"Retry-After": formatdate(time.time() + 3650, usegmt=True)})
    with serve(busy) as server, pytest.raises(CodeglossError, match=r"a wait of 36\d\d seconds"):
        ask(server)
    assert len(server.requests) == 1


@pytest.mark.parametrize("slow", [Answer(delay=2), Answer(" " * 200, drip=0.01)])
def test_a_slow_reply_times_out(monkeypatch, slow):
    monkeypatch.setenv("CODEGLOSS_API_TIMEOUT", "0.05")
    with serve(slow) as server, pytest.raises(CodeglossError, match=r"no reply within 0\.05 seconds"):
        ask(server)


def test_a_closed_port_is_reported():
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        with pytest.raises(CodeglossError, match="is the server running"):
            Endpoint(f"http://127.0.0.1:{unused.getsockname()[1]}").complete([HELLO])


def test_the_key_is_sent_and_never_shown(monkeypatch):
    monkeypatch.setenv("CODEGLOSS_API_KEY", "sk-secret")
    refusal = Answer(json.dumps({"error": {"message": "x" * 190 + "\nsk-secret is wrong"}}), 401)
    with serve(refusal) as server, pytest.raises(CodeglossError, match=r"HTTP 401: .*CODEGLOSS_API_KEY") as error:
        ask(server)
    assert [request.headers["Authorization"] for request in server.requests] == ["Bearer sk-secret"]
    assert "sk-" not in str(error.value)


def test_another_providers_key_is_not_sent(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-secret")
    with serve(completion(None)) as server:
        assert ask(server).text == ""
    assert "Authorization" not in server.requests[0].headers


def test_neither_a_redirect_nor_a_proxy_takes_code_elsewhere(monkeypatch):
    with serve(completion("No.")) as other, serve(Answer(status=307, headers={"Location": other.url})) as server:
        for name in ("http_proxy", "HTTP_PROXY"):
            monkeypatch.setenv(name, other.url)
        monkeypatch.setenv("no_proxy", "")
        with pytest.raises(CodeglossError, match="redirects are not followed"):
            ask(server)
    assert not other.requests
