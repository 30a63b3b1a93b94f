"""Ask Counterfoil before paying or acting. A call that returns has had a yes; anything else is raised.

The server and the token come from COUNTERFOIL_URL and COUNTERFOIL_TOKEN unless they are given.
"""

from ._check import Answer, Blocked, check
from ._gate import NotAdmitted, NotRecorded, Receipt, gate
from ._http import CounterfoilError, Refused, Unreachable
from ._pay import RemoteProvider

__all__ = [
    "Answer",
    "Blocked",
    "CounterfoilError",
    "NotAdmitted",
    "NotRecorded",
    "Receipt",
    "Refused",
    "RemoteProvider",
    "Unreachable",
    "check",
    "gate",
]
