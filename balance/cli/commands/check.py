import sys
from typing import Any

import click

from balance.cli.options import shared, show


@click.command("check")
@click.argument("file")
@click.option("--update", is_flag=True, help="Accept this build: write the baseline beside FILE.")
@click.option("--only", multiple=True, metavar="NAME", help="Run just this check. Repeatable.")
@click.option("--junit", metavar="FILE", help="Also write JUnit XML.")
@click.option("--markdown", metavar="FILE", help="Also write a Markdown summary.")
@shared("seed", "threads", "scheduler", "format", "no_jit", "move_timeout")
def command(file: str, form: str, **options: Any) -> int:
    """Did balance regress?

    FILE is TOML with a [[check]] for each figure to hold. Exits 0 if all pass, 1 if any fails, and otherwise 3.
    """
    from balance.studies.check import check

    result = check(file, **options)
    show(result, form)
    sys.stdout.flush()  # a closed pipe must be met here: once the command has returned, it would exit 0
    return result.exit_code
