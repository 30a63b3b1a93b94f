"""One call to a Counterfoil service."""

from __future__ import annotations

import http.client
import json
import os
import urllib.error
import urllib.request
import uuid
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any


class CounterfoilError(Exception):
    """There was no yes."""


class Unreachable(CounterfoilError):
    """The server gave no answer, or could not record one."""


class Refused(CounterfoilError):
    """The server answered with a problem. `code` is stable, and `retry_after` is in seconds."""

    def __init__(self, problem: dict[str, Any], retry_after: int | None) -> None:
        super().__init__(problem.get("detail"))
        self.problem = problem
        self.code: str = problem["code"]
        self.retry_after = retry_after


class _NoRedirects(urllib.request.HTTPRedirectHandler):
    """A token goes only where it was sent."""

    def redirect_request(self, *_: Any, **__: Any) -> None:
        return None


# An agent's HTTP_PROXY is often Counterfoil's own proxy, which is not the way to its API.
_OPENER = urllib.request.build_opener(_NoRedirects, urllib.request.ProxyHandler({}))


@dataclass(frozen=True)
class Server:
    url: str
    token: str = field(repr=False)
    timeout: float

    @staticmethod
    def at(url: str | None, token: str | None, timeout: float) -> Server:
        url = url or os.environ.get("COUNTERFOIL_URL")
        token = token or os.environ.get("COUNTERFOIL_TOKEN")
        if not url or not token:
            # An anonymous check would hold nothing against any budget.
            raise ValueError("give a URL and a token, or set COUNTERFOIL_URL and COUNTERFOIL_TOKEN")
        return Server(url.rstrip("/"), token.strip(), timeout)

    def post(self, path: str, body: Mapping[str, Any], idempotency_key: str | None = None) -> dict[str, Any]:
        """Fields that are None are left out, and a Decimal is sent as its digits."""
        request = urllib.request.Request(
            self.url + path,
            json.dumps({name: value for name, value in body.items() if value is not None}, default=str).encode(),
            {
                "Authorization": f"Bearer {self.token}",
                "Content-Type": "application/json",
                "Idempotency-Key": idempotency_key or str(uuid.uuid4()),
            },
        )
        try:
            try:
                response = _OPENER.open(request, timeout=self.timeout)
            except urllib.error.HTTPError as refusal:
                response = refusal
            with response:
                answer: dict[str, Any] = dict(json.load(response))
        except (OSError, ValueError, TypeError, http.client.HTTPException) as failure:
            raise Unreachable(f"no answer from {self.url}") from failure
        if response.status in (200, 201):
            return answer
        if response.status == 503 or "code" not in answer:
            raise Unreachable(answer.get("detail", f"{self.url} answered HTTP {response.status}"))
        wait = response.headers.get("Retry-After")
        raise Refused(answer, int(wait) if wait else None)
