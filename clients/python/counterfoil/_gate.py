"""Decisions that are committed before their action."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import Any

from ._http import CounterfoilError, Server


class NotAdmitted(CounterfoilError):
    """The decision is committed, and is no admitted SEND."""


class NotRecorded(Exception):
    """The block ran, and its outcome could not be appended. It is no CounterfoilError, which means that nothing ran."""


@dataclass
class Receipt:
    """A committed SEND. Set `outcome_ref` in the block to what shows that it was done, such as a transaction's hash."""

    id: str
    entry_hash: str
    admission: dict[str, Any] | None
    outcome_ref: str = "done"


@contextmanager
def gate(
    action_id: str,
    *,
    decision: str = "SEND",
    risk_band: str = "under-10",
    claim: Mapping[str, Any] | None = None,
    proposal: Mapping[str, Any] | None = None,
    url: str | None = None,
    token: str | None = None,
    timeout: float = 15,
    **fields: Any,
) -> Iterator[Receipt]:
    """Runs the block only once a SEND is committed and its claim, if it has one, is admitted. Then appends the outcome.

    Other keywords, such as `amount_usd`, `reversible` and `no_go_reason`, go to POST /api/decisions.
    """
    if (claim is None) != (proposal is None):
        raise ValueError("give both a claim and the proposal that is to be held against it, or neither")
    server = Server.at(url, token, timeout)
    committed = server.post(
        "/api/decisions",
        {"action_id": action_id, "decision": decision, "risk_band": risk_band, "claim": claim, **fields},
    )
    path = f"/api/decisions/{committed['entry_hash']}"
    if committed["entry"]["decision"] != "SEND":
        raise NotAdmitted(f"the decision is {committed['entry']['decision']}")
    if proposal is None and committed["admission_required"]:
        raise NotAdmitted("the operator requires a claim and its admission for this decision")
    admission = None if proposal is None else server.post(f"{path}/admit", proposal)
    if admission is not None and admission["verdict"] != "PASS":
        raise NotAdmitted("; ".join(check["detail"] for check in admission["checks"] if not check["passed"]))

    receipt = Receipt(committed["id"], committed["entry_hash"], admission)
    try:
        yield receipt
    except BaseException as failure:
        with suppress(CounterfoilError):
            server.post(f"{path}/outcome", {"outcome_ref": type(failure).__name__, "status": "failed"})
        raise
    try:
        server.post(f"{path}/outcome", {"outcome_ref": receipt.outcome_ref, "status": "done"})
    except CounterfoilError as lost:
        raise NotRecorded(f"{action_id} ran and gave {receipt.outcome_ref}, but that was not recorded") from lost
