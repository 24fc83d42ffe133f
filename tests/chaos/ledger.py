"""What the clients of one game sent and were told."""

from dataclasses import dataclass, field

from whodunnit.play.v1.table_pb2 import Action, Event


@dataclass
class Request:
    seat: int
    prompt_id: int
    action: Action
    answers: list[int] = field(default_factory=list)
    """For each copy, the position that was acknowledged, or 0 if it came too late."""


@dataclass
class Witness:
    name: str
    seat: int
    events: list[Event] = field(default_factory=list)


@dataclass
class Ledger:
    kind: str
    game_id: str = ""
    requests: list[Request] = field(default_factory=list)
    witnesses: list[Witness] = field(default_factory=list)
    complaints: list[str] = field(default_factory=list)
    """What a client could see to be wrong by itself."""
    exported: list | None = None

    def request(self, seat, prompt_id, action):
        self.requests.append(Request(seat, prompt_id, action))
        return self.requests[-1]

    def witness(self, name, seat=0):
        self.witnesses.append(Witness(name, seat))
        return self.witnesses[-1]
