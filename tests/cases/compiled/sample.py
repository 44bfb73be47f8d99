# Each sample-VERSION.hex is this file's .pyc from that Python, in hexadecimal.
class Client:
    def connect(self, host: str, *, port=80) -> None:
        """Dial the server."""
        self.sock = socket.create_connection((host, port), timeout=2.5)
        self.sock.send("greeting", 10**30, 1j, b"raw", host[1:2], host in {"a", "é"}, ...)


async def outer(items):
    def inner():
        return "no docstring", [item for item in items]

    return sorted(items, key=lambda item: inner())
