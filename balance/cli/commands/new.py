import click


@click.group("new")
def command() -> None:
    """Start a game or an agent of your own, in NAME.py."""


def _tell(name: str, commands: list[str]) -> None:
    click.echo(f"Wrote {name.removesuffix('.py')}.py. It already runs, so try:")
    for line in commands:
        click.echo(f"  {line}")


@command.command("game")
@click.argument("name")
def game(name: str) -> None:
    """Write a small game to edit into your own."""
    from balance.studies.new import new_game

    _tell(name, new_game(name))


@command.command("agent")
@click.argument("name")
@click.option("--game", required=True, metavar="GAME", help="The game that it plays: a name, or a Python file.")
def agent(name: str, game: str) -> None:
    """Write a bot with a policy for each of a game's decisions."""
    from balance.studies.new import new_agent

    _tell(name, new_agent(name, game))
