"""Does ten times the size cost ten times the time, in the same memory?

    python experiments/scaling.py [games] [points] [kept]

Each command runs in a process of its own, on one thread and with --out. The figures are that process's CPU time
and peak resident memory, start-up and report included, and the size of its folder.
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

SWEEP = "sweep kuhn-poker --games 1000 --vary ante=1..100 --vary bet=1.."
CASES = {
    "games": {"10 million games": "run kuhn-poker --games 10m", "100 million games": "run kuhn-poker --games 100m"},
    "points": {"1,000 points": f"{SWEEP}10", "10,000 points": f"{SWEEP}100"},
    "kept": {
        "1 million kept games": "run kuhn-poker --games 1m --keep-games",
        "10 million kept games": "run kuhn-poker --games 10m --keep-games",
    },
}


def cost(command: str, out: Path) -> tuple[float, float]:
    """CPU seconds and peak megabytes."""
    words = [sys.executable, "-m", "balance", *command.split(), "--threads", "1", "--out", str(out)]
    with tempfile.TemporaryFile() as log:
        _, status, usage = os.wait4(subprocess.Popen(words, stdout=log, stderr=log).pid, 0)
        log.seek(0)
        if status:
            sys.exit(log.read().decode()[-2000:])
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


def main(names: list[str]) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        cost("sweep kuhn-poker --games 100", Path(scratch, "compiled"))
        print("| size | CPU seconds | peak memory | folder | the same command again |\n|" + " --- |" * 5)
        for size, command in (case for name in names for case in CASES[name].items()):
            out = Path(scratch, size)
            (seconds, memory), (again, _) = cost(command, out), cost(command, out)
            disk = sum(file.stat().st_size for file in out.rglob("*")) / 2**20
            print(f"| {size} | {seconds:.1f} | {memory:.0f} MB | {disk:.1f} MB | {again:.1f} s |", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:] or list(CASES))
