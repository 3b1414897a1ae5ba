"""The `venire` command. Each subcommand is imported only when it is run."""

from importlib import import_module

import click

from venire import __version__
from venire._errors import ConfigError
from venire._local.errors import LoadError

_COMMANDS = ["serve", "worker", "doctor", "judge", "calibrate", "audit"]


class _CannotRunError(click.ClickException):
    exit_code = 2


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return _COMMANDS

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            return None
        command: click.Command = getattr(import_module(f"{__name__}.{cmd_name}"), cmd_name)
        return command

    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except (ConfigError, LoadError) as error:
            raise _CannotRunError(str(error)) from error
        except KeyboardInterrupt:
            ctx.exit(130)  # click's own 1 would read as a failed gate


@click.group("venire", cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="venire")
def main() -> None:
    """Judge model output with a panel of models that abstains when it is not sure."""
