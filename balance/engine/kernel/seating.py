"""The start of a game: who sits where, and the streams of luck that the deal's number fixes."""

from typing import Any

from balance.engine.agent import AGENT
from balance.engine.dual import mix, record_at, wrapping_add
from balance.engine.kernel.memory import fresh_copy
from balance.engine.kernel.table import AGENTS_STREAM, SEATING_STREAM
from balance.engine.limits import MAX_SEATS
from balance.engine.luck import GOLDEN, below, next_word, subkey

ODDS = 1 << 30  # a mix's weights, summed, are scaled to this
SEAT_SALTS = [mix(wrapping_add(seat, GOLDEN)) for seat in range(MAX_SEATS)]  # the half of `subkey` that is constant


def _member(t: Any, place: int) -> int:
    member = t.first_member[place]
    if t.first_member[place + 1] - member > 1:
        ticket = below(t.seating_stream, 0, ODDS)
        while ticket >= t.member_odds[member]:
            member += 1
    player: int = t.member[member]
    return player


def seat_players(t: Any, deal: int, rotation: int) -> None:
    t.seating_stream[0] = subkey(t.stream_key[SEATING_STREAM], deal)
    for place in range(t.places):
        t.order[place] = place
    for position in range(t.seats):
        if t.shuffled:
            other = position + below(t.seating_stream, 0, t.places - position)
            t.order[position], t.order[other] = t.order[other], t.order[position]
        seat = position + rotation
        t.player[seat if seat < t.seats else seat - t.seats] = _member(t, t.order[position])


def seed_luck(t: Any, s: Any, deal: int) -> None:
    for luck in range(t.lucks):
        key = subkey(t.stream_key[luck], deal)
        s._keys[luck] = key
        s._streams[luck] = key


def wake_agents(t: Any, s: Any, deal: int) -> None:
    """Give each seat's layers their parameters, an empty memory and streams of their own."""
    deal_key = subkey(t.stream_key[AGENTS_STREAM], deal)
    for seat in range(t.seats):
        player = t.player[seat]
        key = mix(wrapping_add(deal_key, SEAT_SALTS[seat]))
        s._coins[seat] = key
        s._next_coin[seat] = next_word(s._coins, seat)
        s._attended[seat] = t.attended[player]
        s._gift[seat] = t.gift[player]
        for depth in range(t.depth[player] if s._has_bots else 0):
            layer = t.first_layer[player] + depth
            t.me[seat, depth] = fresh_copy(t.me[seat, depth], t.template[layer], t.template_words[layer])
            me = record_at(t.me[seat, depth], AGENT)
            me.seat = seat
            me._stream[0] = subkey(key, depth)
