"""The bank's RPCs."""

from whodunnit.bank.v1 import bank_pb2 as pb
from whodunnit_server.bank import tariff


class Bank:
    async def open_accounts(self, request: pb.OpenAccountsRequest) -> pb.OpenAccountsResponse:
        return pb.OpenAccountsResponse(transfers=tariff.open_accounts(request.seats))

    async def quote(self, request: pb.QuoteRequest) -> pb.QuoteResponse:
        return tariff.quote(request.customer)

    async def book(self, request: pb.BookRequest) -> pb.BookResponse:
        transfers = tariff.book(request.customer, request.reasons, request.duel)
        return pb.BookResponse(transfers=transfers)
