"""What a command costs besides play: start-up, compiling and memory. Linux only.

python experiments/benchmarks/startup.py
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time

# Each with a size that only compiles it, and two that are ten times apart.
RUN = ("run fallout-war --agents random --games", "1", "500k", "5m")
TRAIN = ("train kuhn-poker --effort", "0.001", "0.01", "0.1")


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
    print("| command | seconds | peak MB |\n| --- | ---: | ---: |")
    with tempfile.TemporaryDirectory() as cache:

        def row(name: str, command: str, times: int = 1) -> None:
            costs = [cost(cache, *command.split()) for _ in range(times)]
            seconds, megabytes = map(statistics.median, zip(*costs, strict=True))
            print(f"| {name.format(f'`{command}`')} | {seconds:.2f} | {megabytes:.0f} |", flush=True)

        row("{}", "--help", 5)
        row("{}, with nothing compiled", "run fallout-war --games 100")
        row("the same, compiled", "run fallout-war --games 100", 7)
        for command, small, usual, large in (RUN, TRAIN):
            cost(cache, *command.split(), small)
            row("{}, compiled", f"{command} {usual}")
            row(f"the same with `{large}`", f"{command} {large}")


if __name__ == "__main__":
    main()
