"""Rebuild reports/: each game's questions, answered thoroughly.

python experiments/reports.py [GAME ...]
"""

import shutil
import sys
from pathlib import Path

import balance as bl

GAMES = ["fallout-war", "wasteland", "fighting-chance", "atom-war", "saratoga-sabotage"]
REPORTS = Path(__file__).parents[1] / "reports"

if __name__ == "__main__":
    for game in sys.argv[1:] or GAMES:
        answers = bl.ask(game, thorough=True)
        shutil.rmtree(REPORTS / "images" / Path(game).name, ignore_errors=True)
        print(answers.write_markdown(REPORTS))
