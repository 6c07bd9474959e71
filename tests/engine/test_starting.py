"""What a start needn't do: import Numba for code that is cached, or compile what another process has."""

import subprocess
import sys
import time
from typing import NamedTuple

import numpy as np

from balance.engine.linking import Linker
from balance.engine.native import ahead, loader

RUN = """
import sys
import balance as bl
won = bl.run("pig", games=50, rules={"goal": 20}, progress=False).figure("seat.0").value
print(won, "numba" in sys.modules)
"""
SQUARES = np.arange(9) ** 2


def test_cached_code_plays_without_numba():
    first, later = (subprocess.check_output([sys.executable, "-c", RUN], text=True).split() for _ in range(2))
    assert later == [first[0], "False"]


def square(number):
    return SQUARES[number]


def planned(*functions):
    return Linker().plan(lambda linker: [linker.kernel(function, (int,), jit=True) for function in functions])


def test_another_process_compiles_from_the_far_end_and_its_code_is_used(monkeypatch, tmp_path):
    monkeypatch.setenv("BALANCE_CACHE_DIR", str(tmp_path))
    monkeypatch.setattr(ahead, "WORTH_A_PROCESS", 1)
    step = 7

    def far(number):
        return square(number) + step + int(np.sqrt(16.0))

    first, last = entries = planned(square, far)
    with ahead.compiling_ahead(entries, cores=2):
        for _ in range(1200):
            if last.is_ready:
                break
            time.sleep(0.1)
    assert not first.is_ready
    compiled = []
    assert Linker(compiled.append).kernel(far, (int,), jit=True)(3) == 9 + 7 + 4
    assert compiled == []


def test_code_that_cannot_travel_is_compiled_here(monkeypatch, tmp_path):
    monkeypatch.setenv("BALANCE_CACHE_DIR", str(tmp_path))
    monkeypatch.setattr(loader, "_LOADED", {})
    monkeypatch.setattr(ahead, "WORTH_A_PROCESS", 1)

    class Pair(NamedTuple):
        a: int
        b: int

    def doubled(number):
        return Pair(number, 2 * number).b

    with ahead.compiling_ahead(planned(square, doubled), cores=2):
        assert Linker().kernel(doubled, (int,), jit=True)(4) == 8
