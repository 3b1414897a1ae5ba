"""Prints `docs/reference/cli.md`, from the commands' own help."""

import inspect
import sys
from collections.abc import Iterator

import click

from venire._cli import main

_OPENING = """\
<!-- Written by `make cli-reference`. To change it, edit the commands' help. -->

# Commands

```sh
venire judge answers.csv --criteria "The answer is correct." --fail-under 90%
```

`venire COMMAND --help` prints what this page says about a command, and `venire --version` prints
the version. Any command exits with status 2 if it cannot start, and with 130 if Ctrl-C cuts its
work short.

See also [data files](files.md), [configuration](configuration.md) and
[gating CI](../how-to/gate-ci.md)."""


def cli_reference() -> str:
    root = click.Context(main, info_name="venire")
    contexts = [
        click.Context(command, parent=root, info_name=name)
        for name in main.list_commands(root)
        if (command := main.get_command(root, name))
    ]
    index = _table(("Command", "What it does"), [_index_row(each) for each in contexts])
    sections = [part for each in contexts for part in _section(each)]
    return "\n\n".join([_OPENING, index, *sections]) + "\n"


def _index_row(context: click.Context) -> tuple[str, str]:
    link = f"[`{context.command_path}`](#{context.command_path.replace(' ', '-')})"
    return link, context.command.get_short_help_str(limit=200)


def _section(context: click.Context) -> Iterator[str]:
    command = context.command
    usage = " ".join([context.command_path, *command.collect_usage_pieces(context)])
    yield f"## `{context.command_path}`"
    yield f"```\n{usage}\n```"
    yield inspect.cleandoc(command.help or "")
    records = filter(None, (each.get_help_record(context) for each in command.params))
    rows = [(f"`{flags}`", " ".join(meaning.split())) for flags, meaning in records]
    yield _table(("Option", "Meaning"), rows)


def _table(header: tuple[str, str], rows: list[tuple[str, str]]) -> str:
    lines = [" | ".join(cell.replace("|", r"\|") for cell in row) for row in [header, *rows]]
    lines.insert(1, "--- | ---")
    return "\n".join(f"| {line} |" for line in lines)


if __name__ == "__main__":
    sys.stdout.write(cli_reference())
