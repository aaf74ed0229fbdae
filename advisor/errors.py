"""The one error that a user's mistake raises, and the words that go with it."""

from collections.abc import Iterable
from difflib import get_close_matches


class AdvisorError(ValueError):
    """A mistake that the user can mend: what is wrong, every place where it is wrong, and the remedy."""

    def __init__(self, message: str, problems: Iterable[str] = (), remedy: str = "") -> None:
        self.message, self.problems, self.remedy = message, list(problems), remedy
        super().__init__(message, self.problems, remedy)

    def __str__(self) -> str:
        return "\n".join(filter(None, [self.message, *(f"  - {problem}" for problem in self.problems), self.remedy]))


def unknown(what: str, given: str, choices: Iterable[str]) -> AdvisorError:
    """The error for a name that is not among the choices."""
    names = list(choices)
    close = get_close_matches(given, names, n=1)
    guess = f"Did you mean '{close[0]}'? " if close else ""
    listed = ", ".join(names[:40]) + (f" and {len(names) - 40} more" if len(names) > 40 else "")
    return AdvisorError(f"There is no {what} '{given}'.", remedy=f"{guess}Choose from: {listed}.")
