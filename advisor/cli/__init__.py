"""Commands and their rendering. Each command imports what it needs as it runs, so that start-up stays short."""

import sys

import typer

from advisor.cli.output import emit_json, say
from advisor.errors import AdvisorError

app = typer.Typer(
    help="Says which experiments to run next, keeps the record, and says how good the map is so far.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)


def main() -> None:
    """Run a command. A user's mistake, or a file that can't be read or written, gets a message and exit code 2."""
    try:
        app()
    except AdvisorError as error:
        _refuse(error)
    except OSError as error:
        _refuse(AdvisorError(f"{error.filename or 'A file'} could not be used: {error.strerror or error}."))


def _refuse(error: AdvisorError) -> None:
    if "--json" in sys.argv:
        emit_json({"error": error.message, "problems": error.problems, "remedy": error.remedy})
    say(f"Error: {error}", "red", stderr=True)
    sys.exit(2)
