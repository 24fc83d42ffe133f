import base64
import json
import re

import grpc
import pytest

from tests.support.api import new_id, seat
from tests.support.redis import wait_for
from whodunnit.play.v1 import play_pb2 as pb
from whodunnit.play.v1.play_pb2_grpc import PlayServiceStub
from whodunnit.play.v1.table_pb2 import Action, Options, Player
from whodunnit.views.cluedo import CARDS

TILES = ("banknote", "witness", "duel", "hair", "eyes", "mouth")


@pytest.mark.parametrize(("game", "bot"), [("cluedo", "pencil"), ("diamond_city", "sleuth")])
def test_the_logs_of_a_whole_game_hold_no_secret(cluster, game, bot):
    request = pb.CreateGameRequest(
        request_id=new_id(),
        options=Options(**{game: {}}, players=3, private=True, round_limit=25),
        host=Player(name="Ann", bot=bot),
        bots=[bot] * 2,
    )
    with grpc.insecure_channel(cluster.address) as channel:
        api = PlayServiceStub(channel)
        ticket = api.CreateGame(request).ticket
        wrong = Action(cluedo={"show": {"card": "rope"}})
        with pytest.raises(grpc.RpcError):
            api.Act(pb.ActRequest(**seat(ticket), prompt_id=1, action=wrong))
        events = [e for r in api.Watch(pb.WatchRequest(**seat(ticket))) for e in r.update.events]
    seed = bytes.fromhex(events[-1].ended.seed)
    actions = max(event.prompt.id for event in events)

    logs = wait_for(lambda: (text := cluster.log_text()).count(ticket.game_id) >= actions and text)
    words = set(re.findall(r"[a-z_]+", json.dumps(cluster.log_lines())))
    assert not words & {*CARDS, *TILES}
    secrets = (request.request_id, ticket.token[2:], ticket.invitation, seed.hex())
    for secret in (*secrets, base64.b64encode(seed).decode(), repr(seed)[2:20]):
        assert secret not in logs
    assert not re.search(r'"\db?\.[\w-]{32}"', logs), "a token is in the logs"
