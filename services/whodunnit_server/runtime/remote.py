"""Another service, called as if it were a handler in this process."""

import asyncio
from collections.abc import Awaitable, Callable
from time import monotonic
from types import SimpleNamespace
from typing import Any

import grpc
from google.protobuf.descriptor import MethodDescriptor, ServiceDescriptor
from google.protobuf.message import Message
from google.protobuf.message_factory import GetMessageClass

from whodunnit.play.v1.errors_pb2 import REASON_UNAVAILABLE
from whodunnit_server.refusal import Refusal
from whodunnit_server.runtime import metrics, tracing
from whodunnit_server.runtime.calls import REQUEST_ID_KEY, handler_name
from whodunnit_server.runtime.errors import refusal_of
from whodunnit_server.runtime.logs import current_request_id, log
from whodunnit_server.runtime.probe import ask, explain
from whodunnit_server.runtime.settings import Settings
from whodunnit_server.runtime.transport import open_channel

# A server that is stopping cancels the calls that it has not begun.
RETRIED = (grpc.StatusCode.UNAVAILABLE, grpc.StatusCode.CANCELLED)
RETRY_PAUSES = (0.0, 0.05, 0.15, 0.4, 0.8)
SUSPECT_SECONDS = 2.0


class RemoteError(Exception):
    """Another service failed in a way that a retry will not mend."""


class Remote:
    def __init__(self, settings: Settings, address: str) -> None:
        self.address = address
        self.channel = open_channel(settings, address)
        self._timeout = settings.call_timeout_seconds
        self._suspect_until = 0.0
        self.channel.get_state(try_to_connect=True)

    def stub(self, descriptor: ServiceDescriptor) -> Any:
        """Has a coroutine `name(request, timeout=None)` for each unary RPC.

        A call may be sent more than once, so it must be safe to repeat.
        """
        unary = [m for m in descriptor.methods if not (m.client_streaming or m.server_streaming)]
        return SimpleNamespace(**{handler_name(m.name): self._method(m) for m in unary})

    def reachable(self) -> bool:
        """False while no replica takes connections, and briefly after a call went unanswered."""
        state = self.channel.get_state(try_to_connect=True)
        refused = state is grpc.ChannelConnectivity.TRANSIENT_FAILURE
        return not refused and monotonic() >= self._suspect_until

    async def trouble(self) -> str | None:
        """Why the next replica in turn is unwell, if it is."""
        try:
            return await ask(self.channel)
        except grpc.aio.AioRpcError as error:
            return explain(error)

    async def close(self) -> None:
        await self.channel.close()

    def _method(self, method: MethodDescriptor) -> Callable[..., Awaitable[Any]]:
        service = method.containing_service
        name = f"{service.name}/{method.name}"
        send: Any = self.channel.unary_unary(
            f"/{service.full_name}/{method.name}",
            response_deserializer=GetMessageClass(method.output_type).FromString,
        )

        async def call(request: Message, timeout: float | None = None) -> Any:
            metadata = [(REQUEST_ID_KEY, current_request_id.get())]
            with tracing.client_span(name, metadata):
                data = request.SerializeToString()
                return await self._deliver(name, send, data, metadata, timeout or self._timeout)

        return call

    async def _deliver(
        self, name: str, send: Any, data: bytes, metadata: list[tuple[str, str]], timeout: float
    ) -> Any:
        deadline = monotonic() + timeout
        pauses = iter(RETRY_PAUSES)
        while True:
            try:
                response = await send(data, timeout=deadline - monotonic(), metadata=metadata)
            except grpc.aio.AioRpcError as error:
                pause = next(pauses, None)
                if pause is None or error.code() not in RETRIED or monotonic() + pause > deadline:
                    raise self._failure(name, error) from None
                await asyncio.sleep(pause)
            else:
                self._suspect_until = 0.0
                return response

    def _failure(self, name: str, error: grpc.aio.AioRpcError) -> Exception:
        if refusal := refusal_of(error):
            return refusal
        code = error.code()
        # UNIMPLEMENTED comes from an older replica, in the middle of an upgrade.
        if code not in (*RETRIED, grpc.StatusCode.DEADLINE_EXCEEDED, grpc.StatusCode.UNIMPLEMENTED):
            return RemoteError(f"{name} at {self.address} gave {code.name}: {error.details()}")
        self._suspect_until = monotonic() + SUSPECT_SECONDS
        metrics.REMOTE_FAILURES.inc(name)
        log.warning("no answer", method=name, address=self.address, cause=error.details())
        service = name.partition("Service/")[0].lower()
        return Refusal(REASON_UNAVAILABLE, f"The {service} service is away. Try again shortly.")
