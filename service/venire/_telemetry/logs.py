"""One line for each event: JSON for machines, or a readable form on a terminal."""

import logging
import sys
import traceback
from collections.abc import Callable
from datetime import UTC, datetime
from typing import Any, NoReturn, TextIO

import msgspec
import structlog
from structlog.typing import EventDict, FilteringBoundLogger, Processor

_ENCODER = msgspec.json.Encoder(enc_hook=repr)


def get_logger() -> FilteringBoundLogger:
    """In someone else's program, log to `logging`: structlog's default prints to stdout."""
    render = structlog.processors.LogfmtRenderer(key_order=["event"])
    logger: FilteringBoundLogger = (
        structlog.get_logger()  # noqa: TID251 - the one place that may
        if structlog.is_configured()
        else structlog.wrap_logger(logging.getLogger("venire"), processors=[render])
    )
    return logger


def configure_logs(stream: TextIO | None = None) -> None:
    stream = stream or sys.stdout
    render: Processor = _as_json
    if stream.isatty():
        render = structlog.dev.ConsoleRenderer(pad_event_to=12, sort_keys=False)
    _configure(render, stream)


def send_logs_to(listener: Callable[[EventDict], None]) -> None:
    """Hand each event to `listener` instead of writing it."""

    def hand_over(_: object, __: str, event: EventDict) -> NoReturn:
        listener(event)
        raise structlog.DropEvent

    _configure(hand_over, sys.stderr)


def _configure(last_step: Processor, stream: TextIO) -> None:
    structlog.configure(
        processors=[_stamp, last_step],
        wrapper_class=structlog.make_filtering_bound_logger(logging.INFO),
        logger_factory=structlog.WriteLoggerFactory(stream),
        cache_logger_on_first_use=True,
    )
    logging.basicConfig(level=logging.WARNING, handlers=[_LibraryLogs()], force=True)
    logging.captureWarnings(capture=True)


def fault_fields(error: BaseException) -> dict[str, Any]:
    """Say what was raised and where. Its message is left out: it may quote a caller's text."""
    frames = traceback.extract_tb(error.__traceback__)
    return {
        "error": type(error).__name__,
        "frames": [f"{frame.filename}:{frame.lineno} {frame.name}" for frame in frames[-12:]],
    }


class _LibraryLogs(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        error = record.exc_info[1] if record.exc_info else None
        get_logger().warning(
            "library",
            logger=record.name,
            message=record.getMessage().partition("\n")[0],
            **(fault_fields(error) if error else {}),
        )


def _stamp(_: object, level: str, event: EventDict) -> EventDict:
    return {"timestamp": datetime.now(UTC).isoformat(), "level": level, **event}


def _as_json(_: object, __: str, event: EventDict) -> str:
    return _ENCODER.encode(event).decode()
