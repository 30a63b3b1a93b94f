"""The Python client against a running demo, which the environment describes."""

import os
import unittest
from decimal import Decimal

import counterfoil

KNOWN, FROZEN, NOBODY, SIGNER = (os.environ[name] for name in ("KNOWN", "FROZEN", "NOBODY", "SIGNER"))
CLAIM = {
    "intent": "buy one report",
    "inputs": {},
    "expected_state_delta": {"operation": "pay", "target": KNOWN, "amount": "5", "currency": "USDC"},
    "authority": "purchasing",
    "expiry": "2100-01-01T00:00:00Z",
}


def proposal(amount):
    return {"action": {**CLAIM["expected_state_delta"], "amount": amount}, "inputs": {}}


class ClientTest(unittest.TestCase):
    def test_check_returns_only_on_a_yes(self):
        self.assertIn(counterfoil.check(None, KNOWN, Decimal("0.01")).decision, ("allow", "log"))
        with self.assertRaisesRegex(counterfoil.Blocked, "frozen"):
            counterfoil.check(None, FROZEN, "0.01")
        with self.assertRaises(counterfoil.Refused) as unpriced:
            counterfoil.check(None, KNOWN, asset=FROZEN, amount="1")
        self.assertEqual(unpriced.exception.code, "unsupported_asset")
        with self.assertRaises(counterfoil.Unreachable):
            counterfoil.check(None, KNOWN, "0.01", url=NOBODY)

    def test_the_block_runs_only_after_an_admitted_send(self):
        ran = []
        for refusal, options in (
            (counterfoil.NotAdmitted, {"decision": "NO_SEND", "no_go_reason": "too dear"}),
            (counterfoil.NotAdmitted, {"claim": CLAIM, "proposal": proposal("6")}),
            (counterfoil.Unreachable, {"url": NOBODY}),
        ):
            with self.assertRaises(refusal), counterfoil.gate("refused", **options):
                ran.append(options)
        self.assertEqual(ran, [])

        with counterfoil.gate("bought", claim=CLAIM, proposal=proposal("5")) as receipt:
            receipt.outcome_ref = "from python"
        self.assertEqual(receipt.admission["verdict"], "PASS")
        with self.assertRaises(KeyError), counterfoil.gate("broke"):
            raise KeyError

    def test_a_transfer_is_made_once_for_each_key(self):
        provider = counterfoil.RemoteProvider(SIGNER)
        first = provider.transfer(KNOWN, "0.05", "USDC", idempotency_key="one")
        self.assertEqual(provider.transfer(KNOWN, 0.05, "USDC", idempotency_key="one"), first)
        self.assertNotEqual(provider.transfer(KNOWN, Decimal("0.05"), "USDC"), first)
        with self.assertRaisesRegex(counterfoil.Refused, "budget"):
            provider.transfer(KNOWN, "40.00", "USDC")


unittest.main()
