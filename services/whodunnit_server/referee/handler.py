"""The referee's RPCs."""

from whodunnit.referee.v1 import referee_pb2 as pb
from whodunnit.views.cluedo import cards_of
from whodunnit_server.referee import suggestions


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
