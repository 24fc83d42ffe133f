"""Asks a process how it is."""

import grpc
from grpc_health.v1.health_pb2 import HealthCheckRequest, HealthCheckResponse
from grpc_health.v1.health_pb2_grpc import HealthStub

CAUSE_KEY = "whodunnit-cause-bin"
PROBE_SECONDS = 5.0


def probe(address: str, name: str = "") -> str | None:
    """Why the process with this health port is unwell, or None."""
    options = [("grpc.enable_http_proxy", 0), ("grpc.use_local_subchannel_pool", 1)]
    with grpc.insecure_channel(address, options) as channel:
        try:
            return ask(channel, name)
        except grpc.RpcError as error:
            return f"It does not answer: {error.details()}"


def ask(channel: grpc.Channel, name: str = "") -> str | None:
    check = HealthStub(channel).Check  # type: ignore[no-untyped-call]
    response, call = check.with_call(HealthCheckRequest(service=name), timeout=PROBE_SECONDS)
    if response.status == HealthCheckResponse.SERVING:
        return None
    cause: bytes = dict(call.trailing_metadata()).get(CAUSE_KEY, b"It gives no cause.")
    return cause.decode(errors="replace")
