"""The `venire` command. Each subcommand is imported only when it is run."""

from importlib import import_module

import click

from venire import __version__
from venire._cli.process import collect_garbage_seldom
from venire._schema.errors import VenireError

# The summaries are here so that `venire --help` need not import every command.
_COMMANDS = {
    "serve": "Run the HTTP service.",
    "worker": "Work on batches, fits and audits, and serve no API.",
    "doctor": "Call each judge once, check Redis, and say what to fix.",
    "judge": "Judge every row of a file.",
    "label": "Label a file's items in the console, until the judges are certified.",
    "calibrate": "Store a file's labels, and fit a calibration on them.",
    "train": "Train a small judge on labels or on the panel's verdicts.",
    "backup": "Write all calibrations to a file, with their labels and evidence.",
    "restore": "Merge a backup into the calibrations.",
    "audit": "Measure each judge's accuracy, steadiness and biases.",
}


class _CannotRunError(click.ClickException):
    exit_code = 2


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(list(_COMMANDS.items()))

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            return None
        command: click.Command = getattr(import_module(f"{__name__}.{cmd_name}"), cmd_name)
        return command

    def invoke(self, ctx: click.Context) -> object:
        collect_garbage_seldom()
        try:
            return super().invoke(ctx)
        except VenireError as error:
            raise _CannotRunError(str(error)) from error
        except KeyboardInterrupt:
            ctx.exit(130)  # click's own 1 would read as a failed gate


@click.group("venire", cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="venire")
def main() -> None:
    """Judge model output with a panel of models that abstains when it is not sure."""
