"""The referee's RPCs."""

from whodunnit.referee.v1 import referee_pb2 as pb
from whodunnit.views.cluedo import cards_of
from whodunnit_server.referee import contests, robbery, suggestions


class Referee:
    async def judge_suggestion(
        self, request: pb.JudgeSuggestionRequest
    ) -> pb.JudgeSuggestionResponse:
        return suggestions.ask_around(request.suggester, request.cards, request.hands)

    async def judge_accusation(
        self, request: pb.JudgeAccusationRequest
    ) -> pb.JudgeAccusationResponse:
        correct = cards_of(request.cards) == cards_of(request.envelope)
        return pb.JudgeAccusationResponse(correct=correct)

    async def judge_arrival(self, request: pb.JudgeArrivalRequest) -> pb.JudgeArrivalResponse:
        return pb.JudgeArrivalResponse(ruling=robbery.on_arrival(request.game, request.seat))

    async def judge_tile(self, request: pb.JudgeTileRequest) -> pb.JudgeTileResponse:
        return robbery.on_tile(request.game, request.seat)

    async def judge_resignation(
        self, request: pb.JudgeResignationRequest
    ) -> pb.JudgeResignationResponse:
        ruling = robbery.on_resignation(request.game, request.seat)
        return pb.JudgeResignationResponse(ruling=ruling)

    async def find_contest(self, request: pb.FindContestRequest) -> pb.FindContestResponse:
        return contests.find(
            request.game, request.seat, request.neighbours, extra_turn=request.extra_turn
        )

    async def judge_contest(self, request: pb.JudgeContestRequest) -> pb.JudgeContestResponse:
        return contests.judge(
            request.game, request.seat, request.challenger_dice, request.defender_dice
        )
