"""The connections to a cluster, and when to try again."""

import asyncio
import random
import re
import time
from collections.abc import Awaitable, Callable
from typing import Any, TypeVar

import grpc
from google.rpc.error_details_pb2 import ErrorInfo  # type: ignore[import-untyped]
from grpc_status import rpc_status

from whodunnit.play.v1.play_pb2_grpc import PlayServiceStub
from whodunnit_client.errors import Refused, Unreachable, WhodunnitError
from whodunnit_client.sdk.route import Route

T = TypeVar("T")

CONTACT_SECONDS = 5.0
CALL_SECONDS = 15.0
PASSING_REASONS = frozenset({"UNAVAILABLE", "STORE_FULL"})
_PASSING_CODES = frozenset(
    grpc.StatusCode[name]
    for name in ("UNAVAILABLE", "DEADLINE_EXCEEDED", "CANCELLED", "INTERNAL", "UNKNOWN")
)


class Setback(Exception):
    """A failure that trying again may cure."""

    def __init__(self, detail: str, refusal: Refused | None = None) -> None:
        super().__init__(detail)
        self.refusal = refusal


def translate(error: grpc.aio.AioRpcError) -> Refused | Setback:
    message = error.details() or error.code().name
    status = rpc_status.from_call(error)  # type: ignore[arg-type]
    info = ErrorInfo()
    if status and any(detail.Unpack(info) for detail in status.details):
        refusal = Refused(info.reason, message)
        return Setback(message, refusal) if info.reason in PASSING_REASONS else refusal
    if error.code() in _PASSING_CODES:
        return Setback(message)
    # gRPC's own refusals carry no reason: a message too large, or a method that is not there.
    too_large = error.code() == grpc.StatusCode.RESOURCE_EXHAUSTED
    return Refused("LIMIT_REACHED" if too_large else error.code().name, message)


def being_cancelled() -> bool:
    """Tell a cancelled task from a cancelled call: gRPC raises CancelledError for both."""
    task = asyncio.current_task()
    return task is not None and task.cancelling() > 0


class Line:
    def __init__(self, route: Route) -> None:
        self.route = route
        self.channel = route.borrowed or route.dial()
        self.play = PlayServiceStub(self.channel)
        self.failed = False

    def is_sound(self) -> bool:
        if self.failed:
            state = self.channel.get_state(try_to_connect=True)
            self.failed = state != grpc.ChannelConnectivity.READY
        return not self.failed


class Link:
    """Spreads calls over the addresses, and leaves out those that are down."""

    def __init__(self, routes: list[Route], patience: float, fail_fast: bool) -> None:
        self.routes = routes
        self.patience = patience
        self.fail_fast = fail_fast
        """Give up after one try at each address. Any answer from a server turns this off."""
        self._lines: list[Line] = []
        self._turn = random.randrange(len(routes))
        self._closed = False

    def pick(self) -> Line:
        if self._closed:
            raise WhodunnitError("This client is closed.")
        # A channel belongs to the event loop that it is made on, so it is made on first use.
        self._lines = self._lines or [Line(route) for route in self.routes]
        lines = [line for line in self._lines if line.is_sound()] or self._lines
        self._turn += 1
        return lines[self._turn % len(lines)]

    async def redial(self, line: Line) -> None:
        """Replace a line that has gone silent. Whatever else was using it tries again."""
        if line in self._lines and not line.route.borrowed:
            fresh = self._lines[self._lines.index(line)] = Line(line.route)
            fresh.failed = True
            await line.channel.close()

    async def call(self, method: Callable[[Line], Callable[..., Awaitable[T]]], request: Any) -> T:
        """Make a unary call that is safe to repeat, until it is answered or patience runs out."""
        retry = Retry(self, self.patience)
        while True:
            line = self.pick()
            timeout = CONTACT_SECONDS if self.fail_fast else CALL_SECONDS
            try:
                response = await method(line)(request, timeout=timeout)
            except grpc.aio.AioRpcError as error:
                failure = translate(error)
                if error.code() == grpc.StatusCode.DEADLINE_EXCEEDED:
                    await self.redial(line)
            except asyncio.CancelledError:
                if being_cancelled():
                    raise
                failure = Setback("the connection was replaced")
            else:
                self.fail_fast = False
                return response
            if isinstance(failure, Refused):
                self.fail_fast = False
                raise failure
            await retry.after(failure, line)

    async def close(self) -> None:
        self._closed = True
        while self._lines:
            if not (line := self._lines.pop()).route.borrowed:
                await line.channel.close()

    def unreachable(self, detail: str) -> Unreachable:
        where = ", ".join(route.target for route in self.routes)
        if re.search("ssl|tls|handshake|certificate|peer name", detail, re.IGNORECASE):
            advice = "TLS failed. Check that the server uses it, its host name and the CA file."
        elif "refused" in detail or self.routes[0].credentials:
            advice = "Check the address, and that the server is running."
        else:
            advice = "Check the address, that the server is running, and whether it needs TLS."
        return Unreachable(f"Cannot reach a Whodunnit server at {where}. {advice}")


class Retry:
    """Paces the tries of one call or stream."""

    def __init__(self, link: Link, patience: float) -> None:
        self._link = link
        self.patience = patience
        self.failures = 0
        self._since = 0.0

    async def after(self, setback: Setback, line: Line) -> None:
        """Wait until the next try is due, or raise if there is to be none."""
        link = self._link
        if setback.refusal:
            link.fail_fast = False
        else:
            line.failed = True
        if not self.failures:
            self._since = time.monotonic()
        self.failures += 1
        if self.failures < len(link.routes):
            return
        if link.fail_fast or time.monotonic() - self._since >= self.patience:
            raise setback.refusal or link.unreachable(str(setback))
        # The jitter keeps a restarted server's clients from all coming back at once.
        await asyncio.sleep(min(0.025 * 2 ** min(self.failures, 8), 2) * random.uniform(0.5, 1))
