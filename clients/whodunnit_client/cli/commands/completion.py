"""`whodunnit completion`"""

import click
from click.shell_completion import BashComplete, FishComplete, ZshComplete

SHELLS = {"bash": BashComplete, "zsh": ZshComplete, "fish": FishComplete}


@click.command(epilog='Example, for ~/.bashrc: eval "$(whodunnit completion bash)"')
@click.argument("shell", type=click.Choice(SHELLS, case_sensitive=False))
@click.pass_context
def completion(ctx: click.Context, shell: str) -> None:
    """Print the script that makes a shell complete Whodunnit's commands and options."""
    script = SHELLS[shell](ctx.find_root().command, {}, "whodunnit", "_WHODUNNIT_COMPLETE")
    click.echo(script.source())
