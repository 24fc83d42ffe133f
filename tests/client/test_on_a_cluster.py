"""The SDK against the real services."""

import asyncio
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.cluster import Cluster
from whodunnit.play.v1.play_pb2 import Ticket
from whodunnit.play.v1.table_pb2 import Phase
from whodunnit_client import AsyncClient, Client, Refused, legal_actions, options_for, toward

EXAMPLE = Path(__file__).parents[2] / "clients" / "examples" / "cluedo_bot.py"


def test_the_example_bot_is_short_and_plays_a_whole_game(server):
    assert len(EXAMPLE.read_text().splitlines()) < 30
    done = subprocess.run([sys.executable, EXAMPLE], capture_output=True, text=True, timeout=150)
    assert (done.stdout, done.stderr) in [("I won.\n", ""), ("I lost.\n", "")]


def test_a_lingering_table_chats_after_the_end_and_gets_a_rematch(cluster):
    with Client(cluster.address) as client:
        host = client.create(options_for("cluedo", players=2, private=True))
        with pytest.raises(Refused) as refusal:
            client.join(host.game_id)
        assert refusal.value.reason == "BAD_INVITATION"
        guest = client.join(host.game_id, invitation=host.invitation)
        with client.open(host, linger=True) as table, client.open(guest) as other:
            before = table.view
            other.resign()
            other.say("Again?")
            game_id = client.rematch(guest).game_id
            assert table.until(lambda view: view.rematch).rematch == game_id
            assert [e.said.text for e in table.events if e.HasField("said")] == ["Again?"]
            assert before.phase == Phase.PHASE_PLAYING, "a snapshot must not change"


def test_toward_takes_rooms_and_squares(cluster):
    with Client(cluster.address) as client, client.open(client.create("cluedo")) as table:
        board = table.board()
    assert toward(board, ["h20", "p17", "h8"], "library") == "p17"
    assert toward(board, ["h20", "library", "q17"], "library") == "library"
    assert toward(board, ["h20", "p17", "h8"], "a8") == "h8"
    with pytest.raises(ValueError, match="attic"):
        toward(board, ["h20"], "attic")


async def test_players_ride_out_a_killed_and_a_frozen_orchestrator(tmp_path):
    faults = {5: "kill", 15: "freeze"}
    acts = 0

    async def play(ticket):
        nonlocal acts
        async with client.open(ticket) as table:
            async for prompt in table.prompts():
                acts += 1
                if faults.get(acts) == "kill":
                    await asyncio.to_thread(cluster.kill, "orchestrator", 0)
                    await asyncio.to_thread(cluster.restart, "orchestrator", 1)
                elif faults.get(acts) == "freeze":
                    await asyncio.to_thread(cluster.start, "orchestrator", 0)
                    cluster.freeze("orchestrator", 1)
                assert await table.act(prompt, next(legal_actions(prompt)))
            return table.events

    replicas = {"orchestrator": 2, "bots": 0}
    with Cluster(tmp_path, replicas=replicas, heartbeat_seconds=1) as cluster:
        async with AsyncClient(",".join(cluster.addresses)) as client:
            host = await client.create(options_for("cluedo", players=2, round_limit=5))
            logs = await asyncio.gather(play(host), play(await client.join(host.game_id)))
            cluster.thaw("orchestrator", 1)
            record = await client.export(Ticket(game_id=host.game_id))
    assert acts == sum(entry.command.HasField("act") for entry in record.entries) > 15
    for events in logs:
        assert [event.position for event in events] == list(range(1, len(record.entries) + 1))
