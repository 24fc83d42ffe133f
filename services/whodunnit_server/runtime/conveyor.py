"""Carries batches to a service on an open stream, where a message costs a third of a call."""

import asyncio
from contextlib import suppress
from contextvars import Context
from typing import Any

import grpc

from whodunnit.batch.v1.batch_pb2 import DESCRIPTOR

STREAM_SECONDS = 1.0
"""gRPC balances streams and not messages, and a stopping server waits for them. So they end soon."""


class Conveyor:
    """A stream carries one batch at a time. A batch that finds it busy opens another."""

    def __init__(self, channel: grpc.aio.Channel) -> None:
        self._open: Any = channel.stream_stream(f"/{DESCRIPTOR.package}.BatchService/Run")
        self._young: set[Any] = set()
        self._free: Any = None

    async def send(self, batch: bytes, timeout: float) -> bytes:
        """Fails as a unary call does, but may take as much longer as its stream is young."""
        stream, self._free = self._free or self._begin(timeout), None
        try:
            with suppress(asyncio.InvalidStateError):  # It has ended, and reading tells why.
                await stream.write(batch)
            reply = await stream.read()
            if not isinstance(reply, bytes):
                raise _ended()
            if stream in self._young:
                # Of two, the one that answered last is kept, and the other ends.
                stream, self._free = self._free, stream
            return reply
        except grpc.aio.AioRpcError as error:
            # What grpc.aio calls a write to a broken stream. A handler's fault is in the reply.
            raise _ended() if error.code() is grpc.StatusCode.INTERNAL else error from None
        finally:
            if stream:
                stream.cancel()

    def _begin(self, timeout: float) -> Any:
        stream = self._open(timeout=timeout + STREAM_SECONDS)
        self._young.add(stream)
        loop = asyncio.get_running_loop()
        loop.call_later(STREAM_SECONDS, self._retire, stream, context=Context())
        return stream

    def _retire(self, stream: Any) -> None:
        self._young.remove(stream)
        if stream is self._free:
            self._free = None
            stream.cancel()


def _ended() -> grpc.aio.AioRpcError:
    nothing = grpc.aio.Metadata()
    return grpc.aio.AioRpcError(grpc.StatusCode.UNAVAILABLE, nothing, nothing, "The stream ended.")
