"""A lab-in-the-loop advisor: which experiments to run next, and how good the map is so far."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from advisor.errors import AdvisorError

if TYPE_CHECKING:
    from advisor.campaign.campaign import Campaign

__version__ = "0.1.0"
__all__ = ["AdvisorError", "Campaign"]


def __getattr__(name: str) -> Any:
    """Load `Campaign`, and pandas with it, only when asked, so that `advisor --help` answers at once."""
    if name == "Campaign":
        return import_module("advisor.campaign.campaign").Campaign
    raise AttributeError(f"module 'advisor' has no attribute {name!r}")
