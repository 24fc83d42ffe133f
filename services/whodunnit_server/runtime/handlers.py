"""Puts a plain handler object behind gRPC: decoding, refusals, logs, metrics and traces."""

from collections.abc import AsyncIterator, Callable
from contextlib import aclosing
from time import perf_counter
from typing import Any

import grpc
from google.protobuf.descriptor import MethodDescriptor
from google.protobuf.message import DecodeError, Message
from google.protobuf.message_factory import GetMessageClass

from whodunnit.play.v1.errors_pb2 import REASON_BAD_REQUEST
from whodunnit_server.refusal import Refusal
from whodunnit_server.runtime import errors, metrics, tracing
from whodunnit_server.runtime.calls import REQUEST_ID_KEY, Caller, current_caller, handler_name
from whodunnit_server.runtime.logs import current_request_id, log, loggable_id
from whodunnit_server.runtime.service import Endpoint

Context = grpc.aio.ServicerContext[bytes, bytes]


def add_endpoint(server: grpc.aio.Server, endpoint: Endpoint, *, internal: bool) -> None:
    handlers = {
        method.name: _Rpc(method, getattr(endpoint.handler, handler_name(method.name)), internal)
        for method in endpoint.descriptor.methods
    }
    generic = grpc.method_handlers_generic_handler(
        endpoint.descriptor.full_name, {name: rpc.for_grpc() for name, rpc in handlers.items()}
    )
    server.add_generic_rpc_handlers([generic])


def account(method: str, code: str, started: float, **fields: str) -> None:
    """Counts, times and logs one answer. `started` is a reading of `perf_counter`."""
    seconds = perf_counter() - started
    metrics.CALLS.inc(method, code)
    metrics.CALL_SECONDS.observe(seconds, method)
    if fields.get("reason") == "STORE_FULL":
        metrics.STORE_FULL.inc()
    log.info("call", method=method, code=code, ms=round(seconds * 1000, 2), **fields)


class _Rpc:
    def __init__(self, method: MethodDescriptor, run: Callable[..., Any], internal: bool) -> None:
        self._method = method
        self._name = f"{method.containing_service.name}/{method.name}"
        self._request_type = GetMessageClass(method.input_type)
        self._run = run
        self._internal = internal

    def for_grpc(self) -> "grpc.RpcMethodHandler[Any, Any]":
        if self._method.client_streaming:
            return grpc.stream_stream_rpc_method_handler(self._stream)
        if self._method.server_streaming:
            return grpc.unary_stream_rpc_method_handler(self._stream)
        return grpc.unary_unary_rpc_method_handler(self._unary)

    async def _unary(self, data: bytes, context: Context) -> bytes:
        started = perf_counter()
        caller = self._enter(context)
        try:
            with tracing.server_span(self._name, caller.metadata):
                response = _encode(await self._run(self._decode(data)))
        except Exception as error:
            code, fields = _fail(context, error)
            account(self._name, code, started, **fields)
            return b""
        account(self._name, "OK", started)
        return response

    async def _stream(self, data: Any, context: Context) -> None:
        """A stream has no span and is not timed: it may last as long as its game."""
        self._enter(context)
        code = "CANCELLED"
        fields: dict[str, str] = {}
        try:
            request = (
                self._decode_all(data) if self._method.client_streaming else self._decode(data)
            )
            async with aclosing(self._run(request)) as responses:
                async for response in responses:
                    encoded = _encode(response)
                    try:
                        await context.write(encoded)
                    except Exception:  # gRPC has several private types for "the caller has gone"
                        return
            code = "OK"
        except Exception as error:
            code, fields = _fail(context, error)
        finally:
            metrics.CALLS.inc(self._name, code)
            log.info("stream ended", method=self._name, code=code, **fields)

    def _enter(self, context: Context) -> Caller:
        # Each call has a task, and so a context, of its own: nothing needs resetting.
        caller = Caller(context, internal=self._internal)
        current_caller.set(caller)
        current_request_id.set(loggable_id(caller.metadata.get(REQUEST_ID_KEY, "")))
        return caller

    def _decode(self, data: bytes | None) -> Message:
        try:
            if data is not None:
                return self._request_type.FromString(data)
        except (DecodeError, UnicodeDecodeError):
            pass
        expected = self._method.input_type.full_name
        raise Refusal(REASON_BAD_REQUEST, f"The request is not a valid {expected} message.")

    async def _decode_all(self, stream: AsyncIterator[bytes]) -> AsyncIterator[Message]:
        async for data in stream:
            yield self._decode(data)


def _encode(response: Message | bytes) -> bytes:
    return response if isinstance(response, bytes) else response.SerializeToString()


def _fail(context: Context, error: BaseException) -> tuple[str, dict[str, str]]:
    """Sets the status of a call, and returns its code and what else to log."""
    while isinstance(error, ExceptionGroup) and len(error.exceptions) == 1:
        error = error.exceptions[0]
    if not isinstance(error, Refusal):
        log.error("handler failed", exc_info=error)
        context.set_code(grpc.StatusCode.INTERNAL)
        context.set_details(f"The server failed. Its log has request {current_request_id.get()}.")
        return "INTERNAL", {}
    status = errors.status_of(error)
    code = errors.CODES[error.reason]
    context.set_code(code)
    context.set_details(status.message)
    context.set_trailing_metadata(((errors.DETAILS_KEY, status.SerializeToString()),))
    # The message is for the caller alone: it may name cards in the caller's hand.
    return code.name, {"reason": errors.reason_name(error)}
