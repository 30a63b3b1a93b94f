"""The signer."""

from __future__ import annotations

import uuid
from decimal import Decimal
from typing import Any

from ._http import Server


class RemoteProvider:
    """Pays through a Counterfoil signer, as one agent that holds no key.

    Each purchase has an idempotency key. One that is not given is made, and is kept while its call keeps failing, so
    that repeating the call on this provider cannot pay twice. Give your own to be safe across a restart too.
    """

    def __init__(self, endpoint: str, key: str | None = None, *, timeout: float = 90) -> None:
        self._server = Server.at(endpoint, key, timeout)
        self._unfinished: dict[str, str] = {}

    def transfer(
        self,
        to: str,
        amount: str | Decimal | float,
        token: str,
        *,
        chain: str | int | None = None,
        idempotency_key: str | None = None,
    ) -> str:
        """Gives the transaction's hash. A Decimal, a float and a string with a decimal point are whole tokens."""
        digits = amount
        if isinstance(amount, (Decimal, float)):
            whole, _, fraction = format(Decimal(str(amount)), "f").partition(".")
            digits = f"{whole}.{fraction or 0}"
        paid = self._pay("transfer", {"to": to, "amount": digits, "token": token, "chain": chain}, idempotency_key)
        return str(paid["tx_hash"])

    def x402(self, payment_required: dict[str, Any], *, idempotency_key: str | None = None) -> dict[str, str]:
        """Gives the header with which to repeat the request that got this decoded challenge."""
        paid = self._pay("x402", {"payment_required": payment_required}, idempotency_key)
        return {paid["header_name"]: paid["header_value"]}

    def _pay(self, way: str, body: dict[str, Any], given: str | None) -> dict[str, Any]:
        key = given or self._unfinished.pop(repr(body), str(uuid.uuid4()))
        try:
            return self._server.post(f"/api/pay/{way}", body, key)
        except BaseException as failure:
            if given is None and getattr(failure, "code", None) not in ("denied", "conflict", "invalid_request"):
                self._unfinished[repr(body)] = key
            raise
