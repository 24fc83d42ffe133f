import pytest

from tests.support.api import harmless_answer, onlooker, refused, seat
from whodunnit import views
from whodunnit.play.v1 import play_pb2 as pb
from whodunnit.play.v1.table_pb2 import Action
from whodunnit.views.cluedo import CARDS, cards_of, hand_of

ROLL = {"cluedo": {"roll": {}}}


@pytest.fixture
async def tickets(api):
    return await api.table(3, seed="acting", cluedo={"dice": 2})


async def refuses(api, ticket, action, prompt_id, *expected):
    before = await api.view(onlooker(ticket))
    with refused(*expected):
        await api.act(ticket, action, prompt_id)
    assert await api.view(onlooker(ticket)) == before


async def test_out_of_turn(api, tickets):
    await refuses(api, tickets[2], ROLL, 1, "FAILED_PRECONDITION", "NOT_YOUR_TURN", "seat 1")


async def test_an_empty_action(api, tickets):
    for action in ({}, {"cluedo": {}}):
        await refuses(api, tickets[1], action, 1, "INVALID_ARGUMENT", "BAD_REQUEST", "roll, accuse")


async def test_a_missing_or_late_prompt_id(api, tickets):
    await refuses(api, tickets[1], ROLL, 0, "INVALID_ARGUMENT", "BAD_REQUEST", "prompt_id")
    await api.act(tickets[1], ROLL, 1)
    await refuses(api, tickets[1], ROLL, 1, "ABORTED", "STALE_PROMPT", "prompt 2")


async def test_a_wrong_or_missing_token(api, tickets):
    elsewhere, secret = await api.create(), tickets[2].token[1:]
    for token in ("", "x", "²", elsewhere.token, f"1{secret}", f"1b{secret}"):
        forged = pb.Ticket(game_id=tickets[1].game_id, token=token)
        await refuses(api, forged, ROLL, 1, "UNAUTHENTICATED", "BAD_TOKEN")


async def test_an_unreachable_square(api, tickets):
    ticket, prompt = await api.play_until(tickets, "move")
    action = views.answer(prompt, "move", square="conservatory")
    expected = ("INVALID_ARGUMENT", "ILLEGAL_ACTION", *prompt.cluedo.squares)
    await refuses(api, ticket, action, prompt.id, *expected)


async def test_showing_a_card_that_is_not_held_or_not_named(api, tickets):
    ticket, prompt = await api.play_until(tickets, "show")
    view = await api.view(ticket)
    held, named = set(hand_of(view, ticket.seat)), set(cards_of(view.cluedo.suggestion.cards))
    assert held - named
    assert named - held
    for card in set(CARDS) - (held & named):
        action = views.answer(prompt, "show", card=card)
        expected = ("INVALID_ARGUMENT", "ILLEGAL_ACTION", *held & named)
        await refuses(api, ticket, action, prompt.id, *expected)


async def test_a_request_id_returns_its_first_result_however_late(api, tickets):
    first = await api.act(tickets[1], ROLL, 1, "r")
    for _ in range(4):
        latest = await api.step(tickets)
    assert await api.act(tickets[1], ROLL, 1, "r") == first
    assert (await api.view(tickets[1])).position == latest
    with refused("ALREADY_EXISTS", "REQUEST_ID_REUSED"):
        await api.act(tickets[1], {"resign": {}}, 0, "r")


async def test_a_request_id_is_scoped_to_its_seat(api, tickets):
    said = [await api.act(tickets[n], {"say": {"text": "Hi"}}, 0, "r") for n in (1, 2, 1)]
    assert said == [said[0], said[0] + 1, said[0]]


async def test_a_play_stream_answers_in_order_and_never_ahead_of_the_events(api, tickets):
    call = api.Play()
    await call.write(pb.PlayRequest(watch=pb.WatchRequest(**seat(tickets[1]))))
    for prompt_id, action in [(1, Action(**ROLL)), (1, Action(**ROLL)), (0, Action(resign={}))]:
        await call.write(pb.PlayRequest(act=pb.ActRequest(prompt_id=prompt_id, action=action)))
    position, answers = 0, []
    while len(answers) < 3:
        response = await call.read()
        position += len(response.update.events)
        assert all(answer.position <= position for answer in response.answers)
        answers += response.answers
    call.cancel()
    assert [answer.reason for answer in answers] == ["", "STALE_PROMPT", ""]


async def test_a_play_stream_must_begin_with_a_watch(api):
    with refused("INVALID_ARGUMENT", "BAD_REQUEST", "begin with a watch"):
        await api.Play(iter([pb.PlayRequest(act=pb.ActRequest())])).read()


async def test_a_game_can_be_won_with_views_and_acts_alone(api):
    tickets = await api.table(2, seed="win")
    hands = [card for n in tickets for card in hand_of(await api.view(tickets[n]), n)]
    suspect, weapon, room = (card for card in CARDS if card not in hands)
    ticket, prompt = await api.play_until(tickets, "finish")
    accusation = views.answer(prompt, "accuse", suspect=suspect, weapon=weapon, room=room)
    await api.act(ticket, accusation, prompt.id)
    outcome = (await api.view(onlooker(ticket))).outcome
    assert (outcome.winner, outcome.reason) == (ticket.seat, "accusation")
    await refuses(api, ticket, harmless_answer(prompt), 9, "FAILED_PRECONDITION", "WRONG_PHASE")
