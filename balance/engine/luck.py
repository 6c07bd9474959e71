"""Random numbers. A game draws from its named sources of luck, and an agent from its own stream."""

from typing import Any

from balance.engine.dual import compiled_as, mix, wrapping_add
from balance.engine.state import Array

GOLDEN = 0x9E3779B97F4A7C15 - 2**64
LOW_32 = 0xFFFFFFFF

SCRIPTS: dict[int, dict[int, list[int]]] = {}  # outcomes that staged positions have fixed, by id of the state


def subkey(key: int, index: int) -> int:
    """The key of a stream that is independent of its parent's and of its siblings'."""
    return mix(wrapping_add(key, mix(wrapping_add(index, GOLDEN))))


def next_word(streams: Array, which: int) -> int:
    position = wrapping_add(streams[which], GOLDEN)
    streams[which] = position
    return mix(position)


def bounded(word: int, streams: Array, which: int, n: int) -> int:
    """Exactly uniform on 0 to n - 1, by Lemire's method. The stream is drawn on only if `word` is rejected."""
    product = (word & LOW_32) * n
    if product & LOW_32 < n:
        uneven = ((1 << 32) - n) % n
        while product & LOW_32 < uneven:
            product = (next_word(streams, which) & LOW_32) * n
    return product >> 32


def below(streams: Array, which: int, n: int) -> int:
    if n < 1 or n >= 1 << 31:
        raise ValueError("a random draw needs at least one outcome, and fewer than 2**31")
    return bounded(next_word(streams, which), streams, which, n)


def _never_scripted(s: Any, luck: int) -> int:
    return -1


@compiled_as(_never_scripted)
def _scripted(s: Any, luck: int) -> int:
    script = SCRIPTS.get(id(s), {}).get(luck)
    return script.pop(0) if script else -1


def _luck_of(s: Any) -> Array:
    if s._is_view:
        raise ValueError("a view holds none of the game's luck. An agent draws with balance.roll(self, n)")
    streams: Array = s._streams
    return streams


def randint(s: Any, luck: int, n: int) -> int:
    """A whole number from 0 to n - 1, from one of the game's sources of luck."""
    outcome = _scripted(s, luck)
    if outcome < 0:
        return below(_luck_of(s), luck, n)
    if outcome >= n:
        raise ValueError("the scripted outcome is impossible here")
    return outcome


def seek(s: Any, luck: int, a: int, b: int = 0, c: int = 0) -> None:
    """Move a source of luck to an address such as (round, pile, slot), each part from 0 to 2**20 - 1.

    What follows then doesn't depend on how much was drawn before, so two rule sets see more of the same
    luck. The same address gives the same numbers again: use each once a game.
    """
    s._streams[luck] = subkey(s._keys[luck], ((a << 20 | b) << 20 | c) + 1)


def draw(s: Any, luck: int, counts: Array, total: int = -1) -> int:
    """Take a random card from a pile kept as a count per kind, and return its kind.

    `total` is the pile's size, if the game already knows it.
    """
    kind = _scripted(s, luck)
    if kind < 0:
        if total < 0:
            total = 0
            for index in range(len(counts)):
                total += counts[index]
        place = below(_luck_of(s), luck, total)
        kind = passed = 0
        for index in range(len(counts)):
            passed += counts[index]
            kind += passed <= place
    if counts[kind] < 1:
        raise ValueError("drew a card that isn't in the pile")
    counts[kind] -= 1
    return kind


def shuffle(s: Any, luck: int, cards: Array, count: int) -> None:
    """Put the first `count` elements of an array in random order."""
    for place in range(count - 1):
        other = place + randint(s, luck, count - place)
        cards[place], cards[other] = cards[other], cards[place]


def roll(agent: Any, n: int) -> int:
    """A whole number from 0 to n - 1, from the agent's own stream."""
    return below(agent._stream, 0, n)


def uniform(agent: Any) -> float:
    """A real number from 0 up to 1, from the agent's own stream."""
    return (next_word(agent._stream, 0) & ((1 << 53) - 1)) / (1 << 53)
