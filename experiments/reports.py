"""Rebuild reports/: each game's questions, answered.

Played games are kept in reports/games/, and trainings in the cache, so a second run plays only what an edit has added.
"""

import argparse
import shutil
import sys
from pathlib import Path

import balance as bl
from balance.engine.loading import load_game
from balance.studies.ask.forms import read_questions

GAMES = ["fallout-war", "wasteland", "fighting-chance", "atom-war", "saratoga-sabotage"]
REPORTS = Path(__file__).parents[1] / "reports"


def rebuild(game: str, questions: list[str], thorough: bool) -> None:
    """A file with no panel has only --thorough to test its verdicts with other bots."""
    name = Path(game).name
    thorough = thorough or read_questions(load_game(game), None).panel is None
    answers = bl.ask(game, questions, thorough=thorough, saved_games=REPORTS / "games" / name)
    if questions:
        answers.write(sys.stdout, "markdown")
        return
    shutil.rmtree(REPORTS / "images" / name, ignore_errors=True)
    file = answers.write_markdown(REPORTS)
    for headline in answers.headlines.itertuples():
        print(f"{headline.kind}, {headline.id}: {headline.replay or 'adapted bots have no replay command'}")
    print(f"{file}: {len(file.read_text(encoding='utf-8').split()):,} words")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", nargs="*", default=GAMES, metavar="GAME")
    parser.add_argument("-q", "--question", action="append", default=[], help="print this answer, and write nothing")
    parser.add_argument("--thorough", action="store_true", help="even for a file that has a panel")
    given = parser.parse_args()
    for game in given.games:
        rebuild(game, given.question, given.thorough)
