"""A client for any server that speaks OpenAI's chat completions protocol."""

import contextlib
import json
import math
import os
import re
import threading
import time
from collections.abc import Sequence
from dataclasses import dataclass
from email.utils import mktime_tz, parsedate_tz
from multiprocessing.pool import ThreadPool
from typing import Any
from urllib.parse import unquote

import httpx

from codegloss.errors import CodeglossError

# A name of our own: a key meant for one provider must not go to whichever server is named here.
KEY_VARIABLE = "CODEGLOSS_API_KEY"
OPTIONS_VARIABLE = "CODEGLOSS_API_OPTIONS"
TIMEOUT_VARIABLE = "CODEGLOSS_API_TIMEOUT"

CONCURRENCY = 4
ATTEMPTS = 5
FIRST_PAUSE = 0.5  # seconds; doubles with each attempt
LONGEST_PAUSE = 120
LARGEST_REPLY = 1 << 22  # bytes
_PASSING_STATUSES = {408, 409, 429, 500, 502, 503, 504, 529}

Messages = Sequence[dict[str, str]]


@dataclass(frozen=True, slots=True)
class Reply:
    text: str
    cut_off: bool = False  # by the token limit
    log_probabilities: Sequence[float] = ()  # of its tokens, if the server gives them
    prompt_tokens: int = 0
    reply_tokens: int = 0


class _Passing(Exception):
    """A failure that another attempt may not meet."""

    def __init__(self, cause: str, retry_after: float = 0) -> None:
        super().__init__(cause)
        self.retry_after = retry_after


class Endpoint:
    """The server at `http[s]://host[:port][/path][#model]`. Nothing is sent before `complete`."""

    def __init__(self, address: str, concurrency: int = CONCURRENCY) -> None:
        self.url, model = _parse_address(address)
        self.name = str(self.url.copy_with(query=None))  # safe to print: a query can hold a token
        self.concurrency = concurrency
        self._timeout = _timeout()
        self._key = _key()
        options = {"model": model or None, "temperature": 0, "max_tokens": 96, "logprobs": True} | _user_options()
        self.options = {name: value for name, value in options.items() if value is not None}

    def body(self, messages: Messages) -> dict[str, Any]:
        """Return exactly what `complete` posts for one conversation."""
        return {**self.options, "messages": list(messages)}

    def complete(self, conversations: Sequence[Messages]) -> list[Reply]:
        """Return the reply to each conversation, in order. The first lasting failure stops all."""
        client = httpx.Client(
            headers={"Authorization": f"Bearer {self._key}"} if self._key else {},
            timeout=self._timeout,
            follow_redirects=False,  # the user named this address and no other
            trust_env=not _is_local(self.url.host),  # a proxy would take local traffic off the machine
        )
        stopped = threading.Event()

        def ask(index: int) -> tuple[int, Reply]:
            return index, self._post_patiently(client, self.body(conversations[index]), stopped)

        # Unlike an executor's, this pool's threads do not hold up Ctrl-C until their requests end.
        with client, ThreadPool(self.concurrency) as pool:
            try:
                replies = dict(pool.imap_unordered(ask, range(len(conversations))))
            finally:
                stopped.set()
        return [replies[index] for index in range(len(conversations))]

    def _post_patiently(self, client: httpx.Client, body: dict[str, Any], stopped: threading.Event) -> Reply:
        attempt, pause = 0, 0.0
        while not stopped.wait(pause):
            try:
                return self._post(client, body)
            except _Passing as failure:
                pause = max(failure.retry_after, FIRST_PAUSE * 2**attempt)
                attempt += 1
                if pause > LONGEST_PAUSE:
                    raise self._error(f"{failure}; the server asks for a wait of {pause:.0f} seconds") from None
                if attempt == ATTEMPTS:
                    raise self._error(f"{failure} ({ATTEMPTS} attempts)") from None
        raise self._error("stopped")

    def _post(self, client: httpx.Client, body: dict[str, Any]) -> Reply:
        deadline = time.monotonic() + self._timeout
        content = bytearray()
        try:
            with client.stream("POST", self.url, json=body) as response:
                for chunk in response.iter_bytes():
                    content += chunk
                    if time.monotonic() > deadline:  # the client's own limit starts anew with every byte
                        raise httpx.ReadTimeout("")
                    if len(content) > LARGEST_REPLY:
                        raise self._error("the reply is too large to be a summary")
        except httpx.TimeoutException:
            raise _Passing(f"no reply within {self._timeout:g} seconds; {TIMEOUT_VARIABLE} sets the limit") from None
        except httpx.ConnectError as error:
            raise _Passing(f"cannot connect: {error}; is the server running?") from None
        except httpx.RequestError as error:
            raise _Passing(f"the exchange broke off: {error}") from None
        if response.is_success:
            return _parse_reply(content)
        cause = f"HTTP {response.status_code}: {self._hide_key(_complaint(content))[:200] or response.reason_phrase}"
        if response.status_code in _PASSING_STATUSES:
            raise _Passing(cause, _seconds_to_wait(response.headers.get("Retry-After", "")))
        raise self._error(cause + self._remedy(response))

    def _remedy(self, response: httpx.Response) -> str:
        if response.status_code in (401, 403):
            return f"; check the key in {KEY_VARIABLE}"
        if response.has_redirect_location:
            return f"; redirects are not followed, so name {response.headers['Location']} if you trust it"
        return "" if "model" in self.options else "; if the server needs a model's name, add #NAME to the address"

    def _hide_key(self, text: str) -> str:
        return text.replace(self._key, "[key]") if self._key else text

    def _error(self, cause: str) -> CodeglossError:
        return CodeglossError(self._hide_key(" ".join(f"{self.name}: {cause}".split())))


def _parse_address(address: str) -> tuple[httpx.URL, str]:
    location, _, model = address.partition("#")
    try:
        url = httpx.URL(location)
        if url.scheme not in ("http", "https") or not url.host or not 0 <= (url.port or 0) < 1 << 16:
            raise httpx.InvalidURL("")
    except httpx.InvalidURL, UnicodeError:
        raise CodeglossError("the model's address must look like http://localhost:8080/v1#NAME") from None
    if url.userinfo:
        raise CodeglossError(f"the model's address must hold no user or password; put the key in {KEY_VARIABLE}")
    base = url.path.rstrip("/").removesuffix("/chat/completions") if url.path != "/" else "/v1"
    return url.copy_with(path=f"{base}/chat/completions"), unquote(model)


def _is_local(host: str) -> bool:
    return re.fullmatch(r"(.+\.)?localhost|127(\.\d+){3}|0\.0\.0\.0|::1?", host) is not None


def _key() -> str:
    key = os.environ.get(KEY_VARIABLE, "").strip()
    if not (key.isascii() and key.isprintable()):
        raise CodeglossError(f"{KEY_VARIABLE} holds characters that no key has")
    return key


def _timeout() -> float:
    with contextlib.suppress(ValueError):
        if 0 < (seconds := float(os.environ.get(TIMEOUT_VARIABLE) or 60)) <= threading.TIMEOUT_MAX:
            return seconds
    raise CodeglossError(f"{TIMEOUT_VARIABLE} must be a positive number of seconds")


def _user_options() -> dict[str, Any]:
    with contextlib.suppress(ValueError):
        if isinstance(options := json.loads(os.environ.get(OPTIONS_VARIABLE) or "{}"), dict):
            return options
    raise CodeglossError(f'{OPTIONS_VARIABLE} must be a JSON object, such as {{"max_tokens": 400}}')


def _parse_reply(content: bytearray) -> Reply:
    try:
        document = json.loads(content)
        choice, usage = document["choices"][0], document.get("usage") or {}
        scores = [float(token["logprob"]) for token in (choice.get("logprobs") or {}).get("content") or ()]
        return Reply(
            text=(choice["message"].get("content") or "").encode(errors="replace").decode(),  # no lone surrogates
            cut_off=choice.get("finish_reason") == "length",
            log_probabilities=tuple(min(score, 0.0) for score in scores if math.isfinite(score)),
            prompt_tokens=int(usage.get("prompt_tokens") or 0),
            reply_tokens=int(usage.get("completion_tokens") or 0),
        )
    except ValueError, LookupError, TypeError, AttributeError, OverflowError, RecursionError:
        raise _Passing("the reply is not a chat completion") from None


def _complaint(content: bytearray) -> str:
    """Return the message in an error's body."""
    try:
        return str(json.loads(content)["error"]["message"])
    except ValueError, LookupError, TypeError:
        return content.decode(errors="replace").strip()


def _seconds_to_wait(retry_after: str) -> float:
    """Read a Retry-After header, which holds seconds or a date."""
    with contextlib.suppress(ValueError):
        return max(0.0, float(retry_after))
    with contextlib.suppress(ValueError, OverflowError):
        if date := parsedate_tz(retry_after):
            return mktime_tz(date) - time.time()
    return 0.0
