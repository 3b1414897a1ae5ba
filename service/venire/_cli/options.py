"""Options that several commands share."""

from pathlib import Path

import click

config_option = click.option(
    "--config",
    type=click.Path(path_type=Path, readable=False),
    envvar="VENIRE_CONFIG",
    show_envvar=True,
    metavar="FILE",
    help="A TOML file. Without one, judges come from the vendor keys that are set, or run locally.",
)
host_option = click.option(
    "--host", default="127.0.0.1", show_default=True, help="The address to listen on."
)

url_option = click.option(
    "--url",
    metavar="URL",
    help="A running service, with the key in VENIRE_API_KEY. Default: the store of `venire serve`.",
)
