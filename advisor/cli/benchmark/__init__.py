"""The commands that work on known labels."""

from advisor.cli.benchmark.describe import difficulty
from advisor.cli.benchmark.replay import benchmark

__all__ = ["benchmark", "difficulty"]
