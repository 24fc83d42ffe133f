"""No request to a public RPC gives INTERNAL or UNKNOWN, or leaves a traceback in a log."""

import os
from random import Random

import grpc
import pytest

from tests.support import fuzz
from tests.support.api import connect
from tests.support.cluster import Cluster
from whodunnit.notebook.v1.notebook_pb2 import DESCRIPTOR as NOTEBOOK
from whodunnit.play.v1 import play_pb2 as pb
from whodunnit.views.cluedo import CARDS, ROOMS, SUSPECTS, WEAPONS

ROUNDS = int(os.environ.get("FUZZ_ROUNDS", 60))
SERVICES = [*pb.DESCRIPTOR.services_by_name.values(), *NOTEBOOK.services_by_name.values()]
METHODS = [method for service in SERVICES for method in service.methods]
FAULTS = ("INTERNAL", "UNKNOWN", "UNAVAILABLE", "DEADLINE_EXCEEDED", "UNIMPLEMENTED")


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    limits = ("games_per_hour", "reads_per_second", "solves_per_minute")
    settings = {f"limit_{name}": 0 for name in limits}
    with Cluster(tmp_path_factory.mktemp("fuzz"), replicas={"bots": 0}, **settings) as cluster:
        yield cluster


async def games_in_every_phase(api):
    tickets = []
    for game in ("cluedo", "diamond_city"):
        playing, over = await api.table(3, game=game), await api.table(2, game=game)
        await api.act(over[1], {"resign": {}})
        tickets += [await api.create(game=game, bots=["easy"]), *playing.values(), over[2]]
    return tickets


async def send(channel, method, payloads):
    path = f"/{method.containing_service.full_name}/{method.name}"
    call = channel.stream_stream(path)(iter(payloads), timeout=60)
    try:
        while (reply := await call.read()) is not grpc.aio.EOF:
            # A stream that works stays open, so leave once it has said what it will.
            if method.server_streaming and not _awaits_answer(reply, payloads):
                break
    except grpc.aio.AioRpcError as error:
        return error.code().name
    finally:
        call.cancel()
    return "OK"


def _awaits_answer(reply, payloads):
    return len(payloads) > 1 and not pb.PlayResponse.FromString(reply).answers


@pytest.mark.parametrize("method", METHODS, ids=lambda method: method.name)
async def test_fuzzed_requests(cluster, method):
    rng, codes = Random(method.name), set()
    async with connect(cluster.address) as api, grpc.aio.insecure_channel(cluster.address) as raw:
        tickets = await games_in_every_phase(api)
        for _ in range(ROUNDS):
            ticket = rng.choice(tickets)
            known = {"game_id": [ticket.game_id], "token": [ticket.token], "request_id": [""]}
            known |= {"after": [0, 1], "stamp": [0], "prompt_id": [1], "turn_seconds": [0]}
            known |= {"suspect": SUSPECTS, "weapon": WEAPONS, "room": ROOMS, "card": CARDS}
            requests = [fuzz.message(method.input_type, rng, known)]
            if method.client_streaming and rng.random() < 0.7:
                watch = pb.WatchRequest(game_id=ticket.game_id, token=ticket.token)
                requests.insert(0, pb.PlayRequest(watch=watch))
            payloads = [request.SerializeToString() for request in requests]
            if rng.random() < 0.15:
                payloads[-1] = fuzz.damaged(payloads[-1] + b"\n", rng)
            codes.add(code := await send(raw, method, payloads))
            assert code not in FAULTS, (payloads, cluster.log_text()[-3000:])
    assert codes - {"NOT_FOUND", "UNAUTHENTICATED"}, "no request got past the door"
    assert [line for line in cluster.log_lines() if line["level"] == "error"] == []
