"""JSON logs on standard error, each line with the id of the request that caused it."""

import hashlib
import json
import logging
import os
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TYPE_CHECKING, Any

from whodunnit_server.runtime import tracing
from whodunnit_server.runtime.imports import without

with without("rich"):  # for structlog's console renderer, and twice as slow to load as the rest
    import structlog

if TYPE_CHECKING:
    from structlog.typing import EventDict, FilteringBoundLogger

log: "FilteringBoundLogger" = structlog.get_logger()
current_request_id: ContextVar[str] = ContextVar("request_id", default="")

_is_plain = re.compile(r"[\w.:/-]{1,64}", re.ASCII).fullmatch


def loggable_id(request_id: str) -> str:
    """A caller's id as it may stand in a log line or a header, or a new id if there is none."""
    if _is_plain(request_id):
        return request_id
    return hashlib.sha256(request_id.encode()).hexdigest()[:16] if request_id else new_id()


def new_id() -> str:
    return os.urandom(8).hex()


@contextmanager
def request_context(request_id: str) -> Iterator[None]:
    """Ties the logs, the outgoing calls and the trace of one action together."""
    token = current_request_id.set(loggable_id(request_id))
    try:
        with tracing.span("action", request_id=current_request_id.get()):
            yield
    finally:
        current_request_id.reset(token)


def configure(service: str, level: str) -> None:
    encode = json.JSONEncoder(separators=(",", ":"), default=repr).encode

    def render(_logger: Any, _level: str, line: "EventDict") -> str:
        line["service"] = service
        if request_id := current_request_id.get():
            line["request_id"] = request_id
        return encode(line)

    structlog.configure(
        processors=[
            structlog.processors.add_log_level,
            structlog.processors.TimeStamper(fmt="iso", key="time"),
            structlog.processors.format_exc_info,
            render,
        ],
        wrapper_class=structlog.make_filtering_bound_logger(level),
        logger_factory=structlog.WriteLoggerFactory(sys.stderr),
        cache_logger_on_first_use=True,
    )
    logging.basicConfig(level=logging.WARNING, handlers=[_LibraryHandler()], force=True)
    logging.captureWarnings(True)


class _LibraryHandler(logging.Handler):
    """Turns the warnings of asyncio, grpc and other libraries into the same JSON lines."""

    def emit(self, record: logging.LogRecord) -> None:
        write = log.error if record.levelno >= logging.ERROR else log.warning
        write(record.getMessage(), logger=record.name, exc_info=record.exc_info)
