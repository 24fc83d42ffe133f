"""The connections to a cluster, and when to try again."""

import asyncio
import random
import re
import time
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import Any, TypeVar

import grpc
from google.rpc.error_details_pb2 import ErrorInfo  # type: ignore[import-untyped]
from grpc_status import rpc_status

from whodunnit.play.v1.play_pb2_grpc import PlayServiceStub
from whodunnit_client.errors import Refused, Unreachable, WhodunnitError

T = TypeVar("T")

DEFAULT_PORT = 50051
CONTACT_SECONDS = 5.0
CALL_SECONDS = 15.0
PASSING_REASONS = frozenset({"UNAVAILABLE", "STORE_FULL"})
_PASSING_CODES = frozenset(
    grpc.StatusCode[name]
    for name in ("UNAVAILABLE", "DEADLINE_EXCEEDED", "CANCELLED", "INTERNAL", "UNKNOWN")
)
_ADDRESS = re.compile(r"(?P<host>[\w.-]+|\[[\w:.%]+\])(?::(?P<port>[0-9]{1,5}))?")
_LOOPBACK = re.compile(r"(localhost|127(\.\d+){3}|\[::1\]):\d+")
_CHANNEL_OPTIONS = (
    ("grpc.lb_policy_name", "round_robin"),
    ("grpc.initial_reconnect_backoff_ms", 200),
    ("grpc.max_reconnect_backoff_ms", 2000),
    ("grpc.dns_min_time_between_resolutions_ms", 2000),
    ("grpc.max_receive_message_length", 64 << 20),
    # Without a pool of its own, a new channel would inherit the old one's dead connection.
    ("grpc.use_local_subchannel_pool", 1),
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


def _target(address: str) -> str:
    match = _ADDRESS.fullmatch(address.strip().removeprefix("dns:///"))
    if not match or not 0 < (port := int(match["port"] or DEFAULT_PORT)) < 65536:
        raise WhodunnitError(f"{address!r} is no server address. Write it as HOST:PORT.")
    return f"{match['host']}:{port}"


def _credentials(ca_file: Path | None) -> grpc.ChannelCredentials:
    if ca_file is None:
        return grpc.ssl_channel_credentials()
    try:
        roots = ca_file.read_bytes()
    except OSError as error:
        raise WhodunnitError(f"Cannot read the CA file {ca_file}: {error.strerror}.") from None
    if b"BEGIN CERTIFICATE" not in roots:
        raise WhodunnitError(f"The CA file {ca_file} holds no certificate in PEM format.")
    return grpc.ssl_channel_credentials(roots)


class Line:
    """A channel to one address, which may stand for many replicas."""

    def __init__(self, target: str, credentials: grpc.ChannelCredentials | None) -> None:
        self.target = target
        options = (*_CHANNEL_OPTIONS, ("grpc.enable_http_proxy", not _LOOPBACK.fullmatch(target)))
        if credentials:
            self.channel = grpc.aio.secure_channel(f"dns:///{target}", credentials, options)
        else:
            self.channel = grpc.aio.insecure_channel(f"dns:///{target}", options)
        self.play = PlayServiceStub(self.channel)
        self.failed = False

    def is_sound(self) -> bool:
        if self.failed:
            state = self.channel.get_state(try_to_connect=True)
            self.failed = state != grpc.ChannelConnectivity.READY
        return not self.failed


class Link:
    """Spreads calls over the addresses, and leaves out those that are down."""

    def __init__(
        self, server: str, tls: bool, ca_file: Path | None, patience: float, fail_fast: bool
    ) -> None:
        self.targets = [_target(address) for address in server.split(",")]
        self.patience = patience
        self.fail_fast = fail_fast
        """Give up after one try at each address. Any answer from a server turns this off."""
        self._credentials = _credentials(ca_file) if tls or ca_file else None
        self._lines: dict[str, Line] = {}
        self._turn = random.randrange(len(self.targets))
        self._closed = False

    def pick(self) -> Line:
        if self._closed:
            raise WhodunnitError("This client is closed.")
        for target in self.targets:
            if target not in self._lines:
                self._lines[target] = Line(target, self._credentials)
        lines = [line for line in self._lines.values() if line.is_sound()]
        lines = lines or list(self._lines.values())
        self._turn += 1
        return lines[self._turn % len(lines)]

    async def redial(self, line: Line) -> None:
        """Replace a line that has gone silent. Whatever else was using it tries again."""
        if self._lines.get(line.target) is line:
            fresh = self._lines[line.target] = Line(line.target, self._credentials)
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
            await self._lines.popitem()[1].channel.close()

    def unreachable(self, detail: str) -> Unreachable:
        where = ", ".join(self.targets)
        if re.search("ssl|tls|handshake|certificate|peer name", detail, re.IGNORECASE):
            advice = "TLS failed. Check that the server uses it, its host name and the CA file."
        elif "refused" in detail or self._credentials:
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
        if self.failures < len(link.targets):
            return
        if link.fail_fast or time.monotonic() - self._since >= self.patience:
            raise setback.refusal or link.unreachable(str(setback))
        # The jitter keeps a restarted server's clients from all coming back at once.
        await asyncio.sleep(min(0.025 * 2 ** min(self.failures, 8), 2) * random.uniform(0.5, 1))
