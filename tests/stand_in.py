"""A chat completions server on this machine that answers, or misbehaves, as a test tells it to."""

import contextlib
import json
import threading
import time
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass
class Answer:
    body: str = ""
    status: int = 200
    headers: dict = field(default_factory=dict)
    delay: float = 0  # before the first byte
    drip: float = 0  # between bytes


def completion(text, finish_reason="stop", **extra):
    return Answer(json.dumps({"choices": [{"message": {"content": text}, "finish_reason": finish_reason, **extra}]}))


@dataclass
class Request:
    path: str
    headers: dict
    body: dict
    time: float

    @property
    def prompt(self):
        return "\n".join(message["content"] for message in self.body["messages"])


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        request = Request(self.path, dict(self.headers), body, time.monotonic())
        self.server.requests.append(request)
        answer = self.server.respond(request)
        content = answer.body.encode()
        time.sleep(answer.delay)
        with contextlib.suppress(ConnectionError):
            self.send_response(answer.status)
            for name, value in ({"Content-Length": len(content)} | answer.headers).items():
                self.send_header(name, str(value))
            self.end_headers()
            for piece in [bytes([byte]) for byte in content] if answer.drip else [content]:
                self.wfile.write(piece)
                time.sleep(answer.drip)

    def log_message(self, *_):
        pass


@contextlib.contextmanager
def serve(*answers):
    """Give the answers in turn, and the last from then on. An answer may be a function of the request."""
    queue = list(answers)

    def respond(request):
        answer = queue.pop(0) if len(queue) > 1 else queue[0]
        return answer(request) if callable(answer) else answer

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.requests, server.respond = [], respond
        server.url = f"http://127.0.0.1:{server.server_port}/v1"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
