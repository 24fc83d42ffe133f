"""The line in which to type to the table. It is there only while it has the focus."""

from functools import partial
from typing import ClassVar

from textual.binding import BindingType
from textual.widgets import Input

from whodunnit_client import AsyncTable, WhodunnitError
from whodunnit_client.texts import explain, translator
from whodunnit_client.tui.widgets.menu import Menu

_ = translator("tui")


class Chat(Input):
    BINDINGS: ClassVar[list[BindingType]] = [("escape", "close")]

    def __init__(self, table: AsyncTable) -> None:
        super().__init__(placeholder=_("Say something"), compact=True, select_on_focus=False)
        self._table = table
        self.display = self.cursor_blink = False

    def open(self) -> None:
        self.display = True
        self.screen.set_focus(self)

    def action_close(self) -> None:
        self.screen.set_focus(self.screen.query_one(Menu))

    def on_blur(self) -> None:
        self.display = not self.app.app_focus

    def on_input_submitted(self) -> None:
        line, self.value = self.value.strip(), ""
        self.action_close()
        if line:
            self.run_worker(partial(self._say, line))  # type: ignore[arg-type]

    async def _say(self, line: str) -> None:
        try:
            await self._table.say(line)
        except WhodunnitError as error:
            self.notify(explain(error), severity="error", markup=False)
            self.value = self.value or line
