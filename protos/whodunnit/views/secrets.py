"""The one filter between a stored event and a viewer."""

from whodunnit.play.v1.record_pb2 import Entry
from whodunnit.play.v1.table_pb2 import Event

ONLOOKER = 0
EVERYBODY = -1
"""Stands for all seats and the envelope too: the viewer who misses nothing."""


def seen_by(entry: Entry, viewer: int) -> Event:
    """Return the event as a seat may see it. It may be part of the entry, so do not change it."""
    parts = [s.part for s in entry.secrets if viewer == EVERYBODY or viewer in s.seats]
    if not parts:
        return entry.event
    event = Event()
    for part in (entry.event, *parts):
        event.MergeFrom(part)
    return event
