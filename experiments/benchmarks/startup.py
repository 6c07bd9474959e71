"""What a command costs besides play: start-up, compiling and memory. Linux only.

python experiments/benchmarks/startup.py
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time


def cost(cache: str, *arguments: str) -> tuple[float, float]:
    """A command's seconds, and its peak megabytes."""
    began = time.perf_counter()
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    environment = os.environ | {"BALANCE_CACHE_DIR": cache}
    process = subprocess.Popen([sys.executable, "-m", "balance", *arguments], env=environment, **quiet)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"balance {' '.join(arguments)} failed")
    return time.perf_counter() - began, usage.ru_maxrss / 1024


def main() -> None:
    run = ("run", "fallout-war", "--games")
    print("| command | seconds | peak MB |\n| --- | ---: | ---: |")
    with tempfile.TemporaryDirectory() as cache:
        rows = {
            "`--help`": (5, ("--help",)),
            "`run fallout-war --games 100`, with nothing compiled": (1, (*run, "100")),
            "the same, compiled": (5, (*run, "100")),
            "`run fallout-war --agents random --games 1m`": (1, (*run, "1m", "--agents", "random")),
            "the same with `10m`": (1, (*run, "10m", "--agents", "random")),
        }
        for name, (times, arguments) in rows.items():
            seconds, megabytes = map(
                statistics.median, zip(*(cost(cache, *arguments) for _ in range(times)), strict=True)
            )
            print(f"| {name} | {seconds:.2f} | {megabytes:.0f} |", flush=True)


if __name__ == "__main__":
    main()
