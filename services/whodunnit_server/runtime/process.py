"""Runs one service as this process, until SIGTERM or SIGINT."""

import asyncio
import gc
import os
import signal
from contextlib import ExitStack
from dataclasses import replace
from importlib import import_module

import uvloop

from whodunnit import __version__
from whodunnit_server.runtime import logs, tracing
from whodunnit_server.runtime.imports import without
from whodunnit_server.runtime.settings import Settings, address_setting


def run(name: str, settings: Settings) -> None:
    # gRPC's core writes lines that are not JSON, and reads this when it loads.
    os.environ.setdefault("GRPC_VERBOSITY", "NONE")
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    logs.configure(name, settings.log_level)
    with ExitStack() as stack:
        stack.enter_context(tracing.exporting(name, settings))
        if settings.metrics_port:
            from whodunnit_server.runtime.exporter import exporting

            stack.enter_context(exporting(name, settings.internal_host, settings.metrics_port))
        uvloop.run(_serve(name, _with_own_port(name, settings)))


async def _serve(name: str, settings: Settings) -> None:
    stop = asyncio.Event()
    for number in (signal.SIGTERM, signal.SIGINT):
        asyncio.get_running_loop().add_signal_handler(number, stop.set)
    gc.disable()
    with without("grpc_tools"):
        from whodunnit_server.runtime.server import listening
    with without("opentelemetry.sdk.metrics"):  # half of the time that redis-py takes to load
        module = import_module(f"whodunnit_server.{name}.service")
    # What was imported lives for ever, and the collector need not walk it again and again.
    gc.freeze()
    # Counting references frees nearly all that a request makes, so rounds can be rare.
    # An ended stream is a cycle of old objects, so those get their turn often.
    gc.set_threshold(20_000, 0, 0)
    gc.enable()
    async with module.serve(settings) as service, listening(service, settings) as addresses:
        logs.log.info("listening", version=__version__, **addresses)
        await stop.wait()
    logs.log.info("stopped")


def _with_own_port(name: str, settings: Settings) -> Settings:
    """Unless told otherwise, a service listens on the port where the others look for it."""
    address = getattr(settings, address_setting(name), "")
    port = address.rpartition(":")[2]
    if settings.internal_port or not port.isdecimal():
        return settings
    return replace(settings, internal_port=int(port))
