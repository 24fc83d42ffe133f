"""The --lang option."""

import click


def _use(ctx: click.Context, param: click.Parameter, code: str | None) -> None:
    if code:
        from whodunnit_client.texts import use_language

        use_language(code)


language_option = click.option(
    "--lang",
    type=click.Choice(["en", "nl", "sv"], case_sensitive=False),
    is_eager=True,
    expose_value=False,
    callback=_use,
    help="English, Dutch or Swedish.  [default: from the locale]",
)
