"""Options that are kept as bits are those that Python lists, in its order."""

import pytest

import balance as bl
from balance.engine.flow.translation import resuming

MORE = """
ODDS = (1, 3, 5)
PAIR = game.action("pair", a=None, b=None)
"""
# Each with whether it can be kept as bits. `n` goes from -2 up, past the room that any range is given.
OPTIONS = {
    "[k for k in range(9) if n >> k & 1] + [99]": True,
    "[7] if n % 2 else [8, 9]": True,
    "[0], range(1, n)": True,
    "[200], range(max(n // 2, 0), n)": True,
    "[200], [k for k in range(max(n, 0), n + 3) if k % 2]": True,
    "[0], [bl.act(PAIR, a, b) for a in range(5) for b in range(1, (n + a) // 9)]": True,
    "[0], [bl.act(PAIR, other, k) for other in s.seats() if other != n % 3 for k in ODDS]": True,
    "[0], [2 * k + 1 for k in range(4) if k != n % 5]": True,
    "[1], [k for k in range(3) if n % 2]": False,  # 1 may be there twice
    "[max(n, 0), 300]": False,
    "[k for k in range(70) if k != n]": False,
    "[0], range(10, n, 7)": False,
}
BODY = "for n in range(-2, 80):\n    s.gold = n\n    s.score[0] += s.ask(0, NUMBER, {}) % 1009"


@pytest.mark.parametrize("options", OPTIONS)
def test_the_options_are_the_same_at_every_size(options, toy, monkeypatch):
    found, masked = [], resuming.masked
    monkeypatch.setattr(resuming, "masked", lambda *given: found.append(masked(*given)) or found[-1])
    game = toy(BODY.format(options), MORE)
    assert any(found) == OPTIONS[options]
    position = bl.Position(game)
    names = game.flow_rules.rules.__globals__ | {"s": type("Seats", (), {"seats": lambda: range(3)})}
    for n in range(-2, 80):
        parts = eval(f"[{options}]", names | {"n": n})
        assert position.legal == list(dict.fromkeys(option for part in parts for option in part))
        position.play(position.legal[0])


@pytest.mark.slow
def test_a_random_choice_among_bits_is_the_one_that_the_rules_make_as_written(toy):
    asks = "".join(f"\n    s.score[{n % 3}] += s.ask({n % 3}, NUMBER, {text}) % 1009" for n, text in enumerate(OPTIONS))
    game = toy(f"for n in range(-2, 80, 5):{asks}", MORE)
    compiled, written = (bl.run(game, agents="random", games=3, jit=jit).data["seats"] for jit in (True, False))
    assert compiled == written
