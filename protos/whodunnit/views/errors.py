"""What can go wrong in bookkeeping."""


class UnknownEventError(ValueError):
    """An event is of a kind that this release does not know. Protobuf decodes it as unset."""

    def __init__(self) -> None:
        super().__init__("This game has an event of an unknown kind. Upgrade Whodunnit to read it.")
