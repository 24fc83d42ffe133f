from tests.support.api import harmless_answer
from tests.support.relay import Relay
from tests.support.stage import patiently
from tests.support.stored import stored_log
from whodunnit import views
from whodunnit_client import AsyncClient


async def test_every_service_restarts_in_the_middle_of_a_suggestion(stage, apis):
    """The game goes on with the dice and cards of its twin, which nothing disturbed."""
    api, cluster = apis[0], stage.cluster
    calm, rough = [await api.table(3, seed="shown", cluedo={"dice": 2}) for _ in range(2)]
    for tickets in (calm, rough):
        await api.play_until(tickets, "show")
    for _ in range(8):
        await api.step(calm)

    replicas = [(name, n) for name, each in cluster.replicas.items() for n in range(len(each))]
    for replica in replicas:
        cluster.restart(*replica, wait=False)
    stage.redis.restart()
    for replica in cluster.all_replicas():
        replica.wait_until_listening()

    for step in range(8):
        ticket, prompt = await patiently(api.prompted, rough)
        await patiently(api.act, ticket, harmless_answer(prompt), prompt.id, f"step {step}")
    expected, found = (stored_log(stage.redis, tickets[1].game_id) for tickets in (calm, rough))
    assert found[1:] == expected[1:]


async def test_a_stream_that_is_cut_or_stalls_on_its_turn_resumes_without_gap_or_repeat(
    stage, apis
):
    tickets = await apis[0].table(seed="stream")
    port = stage.cluster.replicas["orchestrator"][0].ports["port"]
    async with (
        Relay(port) as relay,
        AsyncClient(relay.address) as client,
        client.open(tickets[1]) as table,
    ):
        for fault in (relay.cut, relay.swallow_replies):
            prompt = table.prompt
            fault()
            assert await table.act(prompt, harmless_answer(prompt))
        log = stored_log(stage.redis, tickets[1].game_id)
        assert table.events == [views.seen_by(entry, 1) for entry in log]
        assert sum(entry.command.HasField("act") for entry in log) == 2
