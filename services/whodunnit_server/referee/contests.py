"""Kidnappings (D24) and arrests by dice (D28) in Diamond City."""

from collections.abc import Container, Sequence

from whodunnit.diamond_city.v1.diamond_city_pb2 import Contested, View
from whodunnit.referee.v1.referee_pb2 import FindContestResponse, JudgeContestResponse, Ruling
from whodunnit.views.diamond_city import POLICE_STATION
from whodunnit_server.referee.robbery import player_in


def find(
    game: View, seat: int, neighbours: Container[str], *, extra_turn: bool
) -> FindContestResponse:
    beside = {player.seat for player in game.players if player.square in neighbours}
    if game.landed_exactly and not extra_turn:
        if game.escort in beside:
            return FindContestResponse(kidnap=game.escort)
        if game.unmasked in beside and player_in(game, seat).armed:
            return FindContestResponse(arrest=game.unmasked)
    return FindContestResponse()


def judge(
    game: View, challenger: int, challenger_dice: Sequence[int], defender_dice: Sequence[int]
) -> JudgeContestResponse:
    # The robber is either a card in an escort's hands or a player on the run, never both.
    defender, arrest = game.escort or game.unmasked, not game.escort
    won = challenger_dice[-1] > defender_dice[-1]
    contested = Contested(
        challenger=challenger,
        defender=defender,
        arrest=arrest,
        challenger_dice=challenger_dice,
        defender_dice=defender_dice,
        winner=challenger if won else defender,
        escort=challenger if won else game.escort,
    )
    ruling = Ruling()
    if won and arrest:
        ruling.caught, ruling.banks_diamond = defender, game.diamond_holder == defender
    if won and player_in(game, challenger).square == POLICE_STATION:
        ruling.wins = "delivered"
    return JudgeContestResponse(contested=contested, ruling=ruling)
