"""Read the notes of a game at a real table: JSON, or the short form that people type."""

from whodunnit_server.notebook_file.json_form import read_json
from whodunnit_server.notebook_file.notes import Notes, NotesError
from whodunnit_server.notebook_file.text_form import read_text, without_comment

__all__ = ["Notes", "NotesError", "read_notes"]


def read_notes(text: str) -> Notes:
    start = next(filter(None, map(without_comment, text.splitlines())), "")
    return read_json(text) if start.startswith(("{", "[", "/*")) else read_text(text)
