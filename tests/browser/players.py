"""Ways of answering the question that a page asks."""

from playwright.sync_api import expect


def _answering(answer):
    def step(visitor, *, wait=True):
        """Answers one prompt. Then it waits for the next, unless told not to."""
        asked = visitor.prompt()
        answer(visitor)
        expect(visitor.page.locator(f'.dock[data-prompt="{asked}"]')).to_have_count(0)
        if wait:
            expect(visitor.page.locator(".dock.yours")).to_be_visible()

    return step


def _is_suggesting(page):
    """An answer can also open the dialog that ends the game, which has no fields."""
    return page.locator("dialog fieldset").count() > 0


@_answering
def follow_hint(visitor):
    visitor.press("Hint")
    visitor.press("Do that")


@_answering
def press_first(visitor):
    visitor.page.locator(".answers button").first.click()


@_answering
def use_keyboard(visitor):
    """Takes the answer that has the focus, and fills in a suggestion if that is what it opens."""
    page = visitor.page
    expect(page.locator(".answers button").first).to_be_focused()
    page.keyboard.press("Enter")
    visitor.settle()
    if _is_suggesting(page):
        # She names the first suspect. Naming the bot's would drag it about, and the game out.
        for key in ("Tab", "Tab", "Space", "Tab", "ArrowRight", "Tab", "Enter"):
            page.keyboard.press(key)


@_answering
def use_finger(visitor):
    """Takes the first answer. Now and then it moves by tapping a square and confirming it."""
    page = visitor.page
    if page.locator(".target").count() and next(visitor.moves) % 4 == 0:
        page.locator(".target .glow").last.tap(force=True)
        expect(page.locator(".target.picked")).to_have_count(1)
    # Two quick taps on one spot are a double tap, which the page ignores. So touch the title bar.
    page.touchscreen.tap(260, 1)
    page.locator(".answers button").first.tap()
    visitor.settle()
    if _is_suggesting(page):
        for field in page.locator("dialog fieldset").all():
            field.get_by_role("radio").last.tap()
        visitor.button("Suggest").tap()
