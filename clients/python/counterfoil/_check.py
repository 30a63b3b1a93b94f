"""The Gate."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from ._http import CounterfoilError, Server


@dataclass(frozen=True)
class Answer:
    """What the Gate said. `raw` is its whole answer, with the facts."""

    id: str
    decision: str
    reasons: list[dict[str, str]]
    raw: dict[str, Any]


class Blocked(CounterfoilError):
    """The Gate's decision is not among those that the caller accepts."""

    def __init__(self, answer: Answer) -> None:
        super().__init__(f"{answer.decision}: " + "; ".join(reason["detail"] for reason in answer.reasons))
        self.answer = answer


def check(
    agent: str | int | None,
    payee: str,
    amount_usd: str | Decimal | float | None = None,
    *,
    accept: Collection[str] = ("allow", "log", "warn"),
    url: str | None = None,
    token: str | None = None,
    timeout: float = 15,
    **fields: Any,
) -> Answer:
    """Can this agent pay this address, now, this much?

    `agent` may be None under an agent key. Other keywords, such as `asset` and `amount`, go to POST /api/gate/check.
    Raises Blocked for a decision outside `accept`, Refused for an asset with no price, and Unreachable.
    """
    raw = Server.at(url, token, timeout).post(
        "/api/gate/check", {"agent": agent, "payee": payee, "amount_usd": amount_usd, **fields}
    )
    answer = Answer(raw["id"], raw["decision"], raw["reasons"], raw)
    if answer.decision not in accept:
        raise Blocked(answer)
    return answer
