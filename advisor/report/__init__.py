"""Figures and HTML pages."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from advisor.report.campaign.report import write_report

__all__ = ["write_report"]


def __getattr__(name: str) -> Any:
    """Load `write_report`, and matplotlib with it, only when asked."""
    if name == "write_report":
        return import_module("advisor.report.campaign.report").write_report
    raise AttributeError(f"module 'advisor.report' has no attribute {name!r}")
