"""`venire train`."""

import os
import sys
from contextlib import ExitStack
from pathlib import Path
from typing import Any, get_args

import click
import msgspec

from venire._cli.display import Display, console_on, open_display
from venire._cli.ending import Interrupted, orderly_ending
from venire._cli.file_options import file_options_without, read_options
from venire._cli.remote import open_remote
from venire._cli.train_sources import TrainingSources, rubrics_of
from venire._datafiles.read.label_file import LabelFile, split_columns
from venire._datafiles.read.reading import read_file
from venire._datafiles.write.figures import count, figure
from venire._datafiles.write.model_card import MODEL_NAMES, model_card, training_sections
from venire._datafiles.write.summary import print_section
from venire._judges.encoder.extras import has_extra, how_to_install
from venire._judges.encoder.files import EncoderSource, source_of
from venire._judges.llm.local.errors import LoadError
from venire._panel.rubrics import Library
from venire._schema.api.labels import LabelSource
from venire._schema.errors import JudgeError
from venire._service.settings.file import read_config_file
from venire._service.settings.settings import models_dir_in
from venire._workflows.training.judge_folder import JudgeFolder
from venire._workflows.training.splitting import lacking_a_group
from venire._workflows.training.trainer import Trainer, TrialModel

_USUAL_ENCODER = "cross-encoder/nli-deberta-v3-small"
_FOR_JUDGING = (
    *("file", "pass_mark", "checklist", "examples", "answer_first", "calibration", "max_error"),
    *("max_false_pass", "claims", "panel", "min_confidence", "cache"),
)
_MOST_CAUSES_TOLD = 10
_NOTHING_LEARNT = (
    "Nothing was learnt: no model told the held-out examples apart better than chance, so no judge "
    "was written. More examples may help, or an encoder, or the question may need a larger model."
)


@click.command()
@click.argument(
    "file", required=False, type=click.Path(path_type=Path, allow_dash=True, readable=False)
)
@click.option(
    "--out",
    required=True,
    metavar="FOLDER",
    type=click.Path(path_type=Path, readable=False),
    help="Where to write the judge. One that is there is kept in its `previous` folder.",
)
@click.option(
    "--calibration",
    metavar="NAME",
    help="Learn from its labels. It supplies the task and criteria.",
)
@click.option("--history", is_flag=True, help="Learn from the verdicts and labels in history.")
@click.option("--monitor", metavar="NAME", help="Take only this monitor's history.")
@click.option("--batch", metavar="ID", help="Take only this batch's history.")
@click.option("--since", metavar="DATE", help="Take only history from this date or time on.")
@click.option(
    "--reserve",
    type=click.FloatRange(0, 0.9),
    metavar="SHARE",
    help="Leave this share of the random human labels for a fit to certify on. Default: 0.5 with "
    "--calibration, else 0.",
)
@click.option("--quick", is_flag=True, help="Try no encoder, even where the extras are installed.")
@click.option(
    "--encoder", metavar="NAME", help=f"A name on the hub, or a folder. Default: {_USUAL_ENCODER}."
)
@click.option(
    "--minutes",
    type=click.FloatRange(0, 100_000, min_open=True),
    default=7.0,
    metavar="NUMBER",
    help="How long the encoder may read and learn. Default: 7.",
)
@click.option(
    "--source",
    type=click.Choice(get_args(LabelSource)),
    help="Who gave the file's labels. Default: human.",
)
@click.option(
    "--format",
    "format_",
    type=click.Choice(["text", "json"]),
    default="text",
    help="How standard output gets the report.",
)
@file_options_without(_FOR_JUDGING)
def train(
    out: Path, quick: bool, encoder: str | None, minutes: float, format_: str, **options: Any
) -> None:
    """Train a small judge on labels, on the panel's verdicts, or on both.

    FILE is as for `venire judge`, with a label column, or is what its --output wrote. FILE,
    --calibration and --history may be combined. Seat the result with provider = "trained".

    Exit status: 0 if a judge was written; 1 if nothing was learnt; else 2.
    """
    source = _encoder_source(encoder, quick=quick)
    with orderly_ending():
        folder = JudgeFolder(out)
        with open_display() as display:
            run = _Run(trainer := _trainer(display, **options), folder, display)
            try:
                run.all_steps(source, is_named=encoder is not None, seconds=60 * minutes)
            except Interrupted:
                display.say("Stopped. On the same examples, the same command goes on from here.")
                raise
            finally:
                if run.has_written and not run.has_finished:
                    display.say(f"{out} holds the best judge so far.")
        if format_ == "json":
            click.echo(msgspec.json.encode(trainer.report()))
        else:
            for section in training_sections(trainer.report()):
                print_section(section, console_on(sys.stdout))
        click.echo(_how_to_use(out) if trainer.has_learnt else _NOTHING_LEARNT, err=True)
        sys.exit(0 if trainer.has_learnt else 1)


class _Run:
    def __init__(self, trainer: Trainer, folder: JudgeFolder, display: Display) -> None:
        self._trainer, self._folder, self._display = trainer, folder, display
        self.has_written = self.has_finished = False

    def all_steps(self, source: EncoderSource | None, *, is_named: bool, seconds: float) -> None:
        steps = self._folder.steps(self._trainer.digest)
        self._take(quick := self._trainer.quick())
        if source:
            from venire._workflows.training.encoders import encoder_trials

            models_dir = models_dir_in(os.environ)
            trials = encoder_trials(
                self._trainer, quick, source, seconds=seconds, models_dir=models_dir, steps=steps
            )
            try:
                for trial in trials:
                    self._take(trial)
            except (LoadError, JudgeError) as error:
                if is_named:
                    raise
                self._display.warn(f"The encoder is left out: {error}")
        self._folder.finish()
        self.has_finished = True

    def _take(self, trial: TrialModel) -> None:
        right = figure("pass_rate", self._trainer.consider(trial).accuracy)
        if self._trainer.has_learnt:
            manifest, encoder = self._trainer.judge()
            self._folder.write(manifest, model_card(manifest), encoder_from=encoder)
            self.has_written = True
        self._display.say(f"{MODEL_NAMES[trial.kind]}: {right} right.")


def _encoder_source(name: str | None, *, quick: bool) -> EncoderSource | None:
    if name is None:
        return None if quick or not has_extra("encoder") else EncoderSource(name=_USUAL_ENCODER)
    if quick:
        raise click.UsageError("`--quick` tries no encoder: leave out `--encoder`.")
    if not has_extra("encoder"):
        raise click.UsageError(f"`--encoder` needs more packages. {how_to_install('train')}")
    if (source := source_of(name)) is None:
        raise click.UsageError("`--encoder` is neither a folder nor a name on the hub.")
    return source


def _trainer(
    display: Display,
    *,
    file: Path | None,
    url: str | None,
    config: Path | None,
    history: bool,
    reserve: float | None,
    source: LabelSource | None,
    **options: Any,
) -> Trainer:
    calibration = options["calibration"]
    query = {key: options[key] for key in ("monitor", "batch", "since") if options[key] is not None}
    history = history or bool(query)
    if not (file or calibration or history):
        raise click.UsageError("Give a FILE, `--calibration` or `--history` to learn from.")
    columns, label_columns = split_columns(options["column"])
    reading = read_options(options | {"column": columns})
    with ExitStack() as stack:
        if url or calibration or history:
            opening = open_remote(
                url, config, display, calibrates=True, needs_judges=False, reads_history=history
            )
            rubrics = rubrics_of(remote := stack.enter_context(opening))
        else:  # the config may already seat the judge that is still to be trained
            rubrics = Library(read_config_file(config).rubrics if config else {})
        sources = TrainingSources(rubrics, display)
        if calibration:
            sources.add_calibration(remote, calibration)
        if file:
            display.status(f"Reading {file}")
            display.tell_reading(data := stack.enter_context(read_file(file, reading)))
            labels = LabelFile(data, columns=label_columns, source=source)
            if doubt := labels.doubt():
                display.warn(f"{data.name}: {doubt}")
            sources.add_file(labels, file)
        if history:
            sources.add_history(remote, query=query, asked=reading.defaults)
    examples, questions = sources.collector.finish()
    for cause, rows in sources.collector.left_out.most_common(_MOST_CAUSES_TOLD):
        display.warn(f"Left out {count(rows, 'row')}. {cause}")
    if (ungrouped := lacking_a_group(examples)) > len(examples) / 10:
        display.warn(
            f"{ungrouped:,} rows share an input with another, and have no `group`. The figures "
            "will then be too good for new inputs."
        )
    if reserve is None:
        reserve = 0.5 if calibration else 0.0
    return Trainer(
        examples,
        questions,
        passed_over=sources.collector.passed_over,
        rubrics=rubrics,
        reserve=reserve,
        progress=display,
    )


def _how_to_use(out: Path) -> str:
    return (
        f"The judge is in {out}. Seat it as below, and calibrate it on labels that it did not "
        'learn from.\n\n[judges.own]\nprovider = "trained"\n'
        f"model = {msgspec.json.encode(str(out.absolute())).decode()}"
    )
