"""JSON in which no key stands twice: a reader might believe the first, and parsers the last."""

from typing import Any


class RepeatedKeyError(Exception):
    pass


def without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """Build an object, as the `object_pairs_hook` of `json.loads`."""
    fields: dict[str, Any] = {}
    for key, value in pairs:
        if key in fields:
            raise RepeatedKeyError(f"The key {key[:40]!a} stands twice in one object. Remove one.")
        fields[key] = value
    return fields
