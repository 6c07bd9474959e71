"""The commands. Each parses its arguments, calls one study and shows the result.

A study is imported only when it is called, as `balance.NAME` does by itself, so that `--help` is quick.
"""

import itertools
import os
import re
import sys
import time
from pathlib import Path
from typing import Any

import click

import balance
from balance.cli.options import RULE_OPTIONS, shared, show
from balance.errors import BadInput, unknown
from balance.inputs.values import assignments
from balance.version import VERSION

KINDS = ("dice", "auction", "trick-taking", "deck-builder", "cooperative")
SECTIONS = {
    "Your own game, step by step": ("new", "play", "audit", "compare"),
    "Ask one question": ("run", "sweep", "value", "tournament", "skill", "sensitivity", "tune", "train", "ask"),
    "Look things up": ("games", "rules", "agents", "replay", "report"),
    "Keep it working": ("verify", "check"),
}


class Commands(click.Group):
    """The help is in sections, and an unknown command gets the nearest name."""

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        width = max(map(len, self.commands))
        for heading, names in SECTIONS.items():
            with formatter.section(heading):
                formatter.write_dl([(x.ljust(width), self.commands[x].get_short_help_str(80)) for x in names])

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name in self.commands or cmd_name.startswith("-") or ctx.resilient_parsing:
            return self.commands.get(cmd_name)
        raise unknown("command", cmd_name, self.list_commands(ctx))


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.version_option(VERSION, prog_name="balance")
def group() -> None:
    """Monte Carlo balance analysis for tabletop games.

    GAME is a name from `balance games`, or the path of a Python file. Results go to standard output and
    progress to standard error.

    Exit codes: 0 fine, 1 the gate failed, 2 bad input, 3 the gate is inconclusive, 4 a game or agent broke,
    130 interrupted.
    """


@group.command()
@shared("format")
def games(form: str) -> None:
    """List the games."""
    from balance.studies import catalogue

    show(catalogue.games(), form)


@group.command()
@click.argument("game")
@click.option(
    "--export",
    is_flag=False,
    flag_value="",
    metavar="[PATH]",
    help="Write templates to edit: a .toml, .csv, .tsv or .xlsx file, or a folder (by default GAME-rules).",
)
@shared(*RULE_OPTIONS, "format")
def rules(game: str, export: str | None, form: str, **options: Any) -> None:
    """List a game's rules: default, range, meaning and source."""
    if export is None:
        show(balance.rules(game, **options), form)
        return
    from balance.inputs.setting import Setting
    from balance.inputs.templates import export_rules

    ruleset = Setting.read(game, options).rules  # type: ignore[arg-type]
    for path in export_rules(ruleset, Path(export or f"{ruleset.game.name}-rules")):
        click.echo(path)


@group.command()
@click.argument("game")
@shared("format")
def agents(game: str, form: str) -> None:
    """List a game's bots and their parameters."""
    show(balance.agents(game), form)


@group.command()
@click.argument("source", metavar="GAME|DIR|LOG")
@click.option("--game", "number", type=int, metavar="I", help="The game's number. Default 0, or a log's last.")
@click.option("--where", metavar="EXPR", help='The first game that matches, as in "length > 20 and winner == 0".')
@click.option("--point", type=int, metavar="P", help="The point of a stored sweep, counted from 0.")
@click.option("--adapted", is_flag=True, help="A game of a stored sweep's adapted bots.")
@click.option("--moves", is_flag=True, help="Also list every choice.")
@click.option("--picture", metavar="FILE.png", help="Draw the last position, if the game can.")
@click.option("--forbid", multiple=True, metavar="SEAT:ACTION", help="Forbid a seat an action.")
@click.option("--force", multiple=True, metavar="SEAT:ACTION", help="Force a seat into an action.")
@click.option("--gift", multiple=True, metavar="SEAT:GIFT", help="Start a seat with a gift.")
@click.option("--reseed", multiple=True, metavar="LUCK=N", help="Redraw one source of luck.")
@click.option("--trust", multiple=True, metavar="FILE.py", help="Run this file, which a stored result was played with.")
@shared(but=("precision", "scheduler", "out"))
def replay(source: str, form: str, picture: str | None, reseed: tuple[str, ...], **options: Any) -> None:
    """One game, told in plain English."""
    from balance.report.plain import lines

    given = assignments(reseed, "--reseed")
    salts = {name: int(salt) for name, salt in given.items() if salt.isdecimal() and len(salt) < 19}
    if len(salts) < len(given):
        raise BadInput("--reseed takes a whole number, as in dice=1.")
    if picture and Path(picture).suffix.lower() not in (".png", ".svg", ".pdf"):
        raise BadInput(f"--picture {picture} must end in .png, .svg or .pdf.")
    on_line = (lambda line: click.echo(lines(line))) if form == "table" else None
    result = balance.replay(source, reseed=salts, on_line=on_line, **options)
    if on_line is None:
        show(result, form)
    elif options["where"]:
        click.echo(lines(f"\nThis game again: {result.data['command']}"))
    if picture:
        result.picture().savefig(picture, dpi=110)


@group.command()
@click.argument("game")
@click.option("--seat", multiple=True, metavar="N", help="Your seat, from 0, the default. 0,1 or `all` is hot seat.")
@click.option("--agents", metavar="A,B,...", help="One bot for all the other seats, or one for each.")
@click.option("--log", metavar="FILE", help="Where games are kept. Default GAME-plays.jsonl, in this folder.")
@click.option("--new", is_flag=True, help="Deal a new game, even if the last one is unfinished.")
@click.option("--seed", type=int, metavar="S", help="Fixes the deal. Default: the first that the log lacks.")
@shared(*RULE_OPTIONS, "threads", "no_jit", "move_timeout")
def play(game: str, seat: tuple[str, ...], **options: Any) -> None:
    """Play the bots yourself.

    Type a move's name or number, or hint, undo, quit or help. Moves can be piped in, one to a line.
    """
    balance.play(game, seat=",".join(seat) or None, **options)


@group.command()
@click.argument("game")
@click.option("--keep-games", is_flag=True, help="Save a row for each game and seat in --out.")
@shared()
def run(game: str, form: str, **options: Any) -> None:
    """Who wins under these rules?"""
    if options["keep_games"] and not options["out"]:
        raise BadInput("--keep-games needs somewhere to keep them. Add --out DIR.")
    show(balance.run(game, **options), form)


def new_folder(game: str) -> Path:
    """A path under reports/runs that no other run has, or is about to take."""
    name = re.sub(r"[^\w-]", "-", Path(game).stem)[:40]
    stem = f"{name}-{time.strftime('%Y%m%d-%H%M%S')}"
    folders = (Path("reports", "runs", f"{stem}-{number}") for number in itertools.count(os.getpid()))
    return next(folder for folder in folders if not folder.exists())


audit_effort = click.option(
    "--effort",
    type=float,
    metavar="X",
    help="Scales the training and the games. Default 1, a few minutes on two cores.",
)


@group.command()
@click.argument("game")
@audit_effort
@click.option(
    "--playtests", metavar="FILE", help="People's games: your sheet, a BG Stats or BGG export, or a play log."
)
@click.option("--logged-as", metavar="NAME", help="The game's name in that file, if it has other games too.")
@click.option("--rules-version", metavar="V", help="The version of the rules to take from it, or all. Default: latest.")
@shared(but=("seating", "precision", "no_jit"))
def audit(game: str, form: str, out: str | None, **options: Any) -> None:
    """What is wrong with my game, and what should I try?

    It needs no bots. Any --agents are measured against those that it trains. --games is for each figure. Without
    --out, the page and the fixes go under ./reports/runs/.
    """
    show(balance.audit(game, out=out or new_folder(game), **options), form)


@group.command()
@click.argument("versions", metavar="GAME OLD NEW | OLD.py NEW.py", nargs=-1)
@audit_effort
@shared(but=("seating", "precision", "no_jit"))
def compare(versions: tuple[str, ...], form: str, out: str | None, **options: Any) -> None:
    """Did my edit help? Audits two versions on the same deals.

    OLD and NEW are card sheets or rule files. Other options apply to both. Without --out, the page goes under
    ./reports/runs/.
    """
    if len(versions) not in (2, 3):
        raise BadInput("Give a game and two sheets or rule files, as in GAME OLD NEW, or two games' Python files.")
    show(balance.compare(*versions, out=out or new_folder(versions[0]), **options), form)


@group.command()
@click.argument("game", metavar="GAME|FILE.toml")
@click.option(
    "--vary",
    multiple=True,
    metavar="RULE=VALUES",
    help="a,b,c or 1..5 or 0..1:0.25 or splits:16, for a rule or AGENT.param. Several make a grid.",
)
@click.option("--measure", metavar="FIGURE", help="What the finding is about, such as spread.seat or length.")
@click.option("--keep-games", is_flag=True, default=None, help="Save a row for each game and seat.")
@click.option("--adapt/--no-adapt", default=None, help="Also refit the bots at each point, by self-play.")
@click.option("--fits", type=int, metavar="N", help="Adapt, with this many independent fits at a point. Default 6.")
@click.option("--fit-games", metavar="N", help="Adapt, with this many games in each fit.")
@click.option("--finalists", type=int, metavar="N", help="Adapt, and fit only the N most promising in full. Default 4.")
@click.option("--search", type=int, metavar="BUDGET", help="Adapt, and try a search bot in one seat. Slow.")
@click.option(
    "--assumed",
    type=int,
    is_flag=False,
    flag_value=8,
    metavar="[N]",
    help="Repeat under N other plausible sets of the assumed figures, 8 if not given. Does the finding hold?",
)
@click.option(
    "--rank",
    is_flag=False,
    flag_value="",
    metavar="[RULE]",
    help="Rank the values by how little a simple habit wins against learned bots. Name a rule to rank only its values.",
)
@click.option("--effort", type=float, metavar="X", help="Rank, and confirm it with bots trained afresh. 1 is usual.")
@shared()
def sweep(game: str, form: str, out: str | None, adapt: Any, rank: str | None, **options: Any) -> None:
    """What changes when a rule does?

    Without --vary, the game runs its own sweep. Without --out, the report goes under ./reports/runs/.
    """
    own = {name: options.pop(name) for name in ("fits", "fit_games", "finalists", "search")}
    if given := {name: value for name, value in own.items() if value is not None}:
        if adapt is False:
            raise BadInput(f"--{next(iter(given)).replace('_', '-')} only applies to adapting. Leave out --no-adapt.")
        adapt = given
    show(
        balance.sweep(game, adapt=adapt, rank=True if rank == "" else rank, out=out or new_folder(game), **options),
        form,
    )


@group.command()
@click.argument("game")
@shared(but=("seating",))
def tournament(game: str, form: str, **options: Any) -> None:
    """Which strategies win, which beat which, and does one dominate?

    --agents names the strategies; the default is the game's pool. --games is for each table that they can make.
    """
    show(balance.tournament(game, **options), form)


@group.command()
@click.argument("game")
@click.option("--agents", metavar="AGENT", help="The bot that stands in for heuristic.")
@click.option("--budget", type=int, metavar="N", help="The smallest search's simulations a decision. Default 8.")
@click.option("--rungs", type=int, metavar="N", help="How often the budget doubles. Default 4, or 2 in a slow game.")
@click.option("--search", metavar="AGENT", help="The search's other parameters, as in search(rollout=heuristic).")
@click.option("--quick-games", metavar="N", help="Games for the luck, and for matches with no search in them.")
@shared(but=("agents", "seating"))
def skill(game: str, form: str, **options: Any) -> None:
    """How much is skill, and where does the luck come from?"""
    show(balance.skill(game, **options), form)


@group.command()
@click.argument("game")
@click.option(
    "--against", metavar="A,B,...", help="Train a best reply to these bots, and say what it does differently."
)
@click.option("--effort", type=float, metavar="X", help="How long to train. Default 1, about a minute on two cores.")
@click.option("--save", metavar="FILE.bot", help="Write the bot to this file, which --agents can then name.")
@click.option("--vary", multiple=True, metavar="RULE=VALUES", help="Train one bot for all these rules, as in sweep.")
@shared(but=("agents", "seating", "precision"))
def train(game: str, form: str, out: str | None, **options: Any) -> None:
    """Train a bot by self-play, or find how to beat other bots.

    --seed is also the training's, and --games is for each match. Without --save or --out, the bot and the report go
    under ./reports/runs/.
    """
    show(balance.train(game, out=out or (None if options["save"] else new_folder(game)), **options), form)


@group.command()
@click.argument("game")
@click.option("--gift", multiple=True, metavar="GIFT", help="Value this gift. Repeatable.")
@click.option("--forbid", multiple=True, metavar="ACTION,...", help="Forbid these actions together. Repeatable.")
@click.option("--force", multiple=True, metavar="ACTION,...", help="Force these, the first that is legal. Repeatable.")
@shared()
def value(game: str, form: str, **options: Any) -> None:
    """What is each card or action worth?

    With no --gift, --forbid or --force, it tries them all. The first of --agents is the player that is changed.
    An action is KIND, KIND:ARGUMENT or DECISION=CHOICE, with @ROUND or @FIRST..LAST if wanted.
    """
    show(balance.value(game, **options), form)


@group.command()
@click.argument("game")
@click.option(
    "--vary",
    multiple=True,
    metavar="RULE[=VALUES]",
    help="LOW..HIGH or a,b,c, for a rule, a cell or AGENT.param. Up to eight. Default: all, then the top movers.",
)
@click.option("--measure", metavar="FIGURE", help="The figure to explain, such as spread.seat or length.")
@click.option("--sobol/--no-sobol", default=True, help="Also vary rules together, for Sobol' indices. On by default.")
@click.option("--blocks", type=int, metavar="N", help="Blocks of combinations, from 64. More narrow the indices.")
@shared(but=("precision",))
def sensitivity(game: str, form: str, **options: Any) -> None:
    """Which rules matter most, alone and together?

    Each rule is moved down and up alone, on the same deals. Then several are varied together.
    """
    show(balance.sensitivity(game, **options), form)


@group.command()
@click.argument("game")
@click.option(
    "--vary",
    multiple=True,
    metavar="RULE[=VALUES]",
    help="LOW..HIGH or a,b,c or splits:16. A rule's name alone searches its whole range. Repeatable.",
)
@click.option("--minimise", "--minimize", "minimise", metavar="FIGURE", help="Make this as small as it can be.")
@click.option("--maximise", "--maximize", "maximise", metavar="FIGURE", help="Make this as large as it can be.")
@click.option("--target", metavar="FIGURE=VALUE", help="Bring this near a value, as in seat.0=50%.")
@click.option("--limit", multiple=True, metavar="'FIGURE<=X'", help="Keep a figure <= or >= a value. Repeatable.")
@click.option("--trials", type=int, metavar="N", help="The most rule sets to try. Default 128.")
@click.option("--best", type=int, metavar="N", help="Rule sets to confirm, with --games each, and save. Default 4.")
@shared(but=("precision",))
def tune(game: str, form: str, out: str | None, **options: Any) -> None:
    """Which rules reach this target?

    A figure is one of a run's, such as spread.seat or length; FIGURE@A,B for other agents; or edge, what heuristic
    wins against random, less the fair share. Without --out, the report and rule files go under ./reports/runs/.
    """
    result = balance.tune(game, out=out or new_folder(game), **options)
    show(result, form)
    for best in result.rule_files[:1]:
        click.echo(f"Rules: {best}", err=form != "table")


@group.command()
@click.argument("game")
@click.argument("ids", metavar="[QUESTION]...", nargs=-1)
@click.option("--list", "listing", is_flag=True, help="List the questions, and play nothing.")
@click.option("--thorough", is_flag=True, help="Also test each verdict with stronger bots and other assumed figures.")
@click.option("--questions", "file", metavar="FILE.toml", help="Your own questions, in place of the game's.")
@click.option("--markdown", metavar="DIR", help="Also write the report there as GAME.md, with images.")
@click.option("--saved-games", metavar="DIR", help="Keep played games there, so that rewording a question plays none.")
@shared(but=("seating", "precision"))
def ask(game: str, ids: tuple[str, ...], listing: bool, markdown: str | None, form: str, **options: Any) -> None:
    """The designers' own questions, with verdicts."""
    if listing:
        show(balance.questions(game, options["file"]), form)
        return
    if markdown and any(path.is_file() for path in (Path(markdown), *Path(markdown).parents)):
        raise BadInput(f"Can't make the folder {markdown}, since a file is in the way. Give --markdown a folder.")
    result = balance.ask(game, ids, **options)
    show(result, form)
    if markdown:
        click.echo(f"Markdown: {result.write_markdown(markdown)}", err=form != "table")


@group.command()
@click.argument("file")
@click.option("--update", is_flag=True, help="Accept this build: write the baseline beside FILE.")
@click.option("--only", multiple=True, metavar="NAME", help="Run just this check. Repeatable.")
@click.option("--junit", metavar="FILE", help="Also write JUnit XML.")
@click.option("--markdown", metavar="FILE", help="Also write a Markdown summary.")
@shared("seed", "threads", "scheduler", "format", "no_jit", "move_timeout")
def check(file: str, form: str, **options: Any) -> int:
    """Did balance regress?

    FILE is TOML with a [[check]] for each figure to hold. Exits 0 if all pass, 1 if any fails, and otherwise 3.
    """
    result = balance.check(file, **options)
    show(result, form)
    sys.stdout.flush()  # a closed pipe must be met here: once the command has returned, it would exit 0
    return result.exit_code


@group.command()
@click.argument("folder", metavar="DIR")
@shared("format")
def report(folder: str, form: str) -> None:
    """Redraw a stored result."""
    from balance.studies import catalogue

    show(catalogue.report(folder), form)


@group.group()
def new() -> None:
    """Start a game or an agent of your own, in NAME.py."""


def _tell(files: list[str], commands: list[str]) -> None:
    click.echo("\n  ".join([f"Wrote {' and '.join(files)}. It already runs, so try:", *commands]))


@new.command()
@click.argument("name")
@click.option(
    "--like",
    type=click.Choice(KINDS, case_sensitive=False),
    help="The kind of game, written as its rulebook reads, with any cards in NAME.csv. Without it, a game in steps.",
)
def game(name: str, like: str | None) -> None:
    """Write a small game to edit into your own."""
    from balance.studies.new import new_game

    _tell(*new_game(name, like))


@new.command()
@click.argument("name")
@click.option("--game", required=True, metavar="GAME", help="The game that it plays: a name, or a Python file.")
def agent(name: str, game: str) -> None:
    """Write a bot with a policy for each of a game's decisions."""
    from balance.studies.new import new_agent

    _tell(*new_agent(name, game))


@group.command()
@click.argument("game")
@click.option("--effort", type=float, default=1.0, metavar="X", help="Check this many times as much. Default 1.")
@shared(*RULE_OPTIONS, "agents", "seed", "format", "move_timeout")
def verify(game: str, form: str, **options: Any) -> None:
    """Look for bugs in a game, across its rules' ranges.

    It plays at random, and with any --agents. A rule that you set keeps that value. A fault exits 4.
    """
    show(balance.verify(game, **options), form)
