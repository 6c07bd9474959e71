"""The stock bots. All weigh their choices in the same way, and differ in what they value."""

import balance as bl
from balance.games import saratoga_sabotage as ss
from balance.games.saratoga_sabotage import NOBODY, Rules, State

from . import style
from .reading import crowns, tacit_partner
from .style import Refusal
from .weighing import announcement_worth, play_worth, will_betray

WHIM = 0.05  # noise in each worth, so that no seat is favoured among near equals
PRIME = 2**31 - 1


def noise(roll: int, action: int) -> tuple[float, float]:
    """Two fractions for an action, from one roll a decision. So forbidding one action leaves the others' alone."""
    mixed = (roll + action % PRIME * 48271) % PRIME
    mixed = (mixed * mixed + roll) % PRIME
    mixed = mixed * mixed % PRIME
    return (mixed & 32767) / 32768, (mixed >> 15) / 65536


class _Traveller(style.Style):
    def announce(self, view: State, rules: Rules, legal: bl.Array) -> int:
        best, most, roll = 0, -1e9, bl.roll(self, PRIME)
        for action in legal:
            worth = announcement_worth(self, view, rules, action) + WHIM * noise(roll, action)[0]
            if worth > most:
                best, most = action, worth
        return best

    def play(self, view: State, rules: Rules, legal: bl.Array) -> int:
        if rules.talk:
            partner = view.offered[self.seat] if ss.in_convoy_pact(view, self.seat) else NOBODY
        else:
            partner = tacit_partner(self, view, rules)
        betrays = will_betray(self, view, rules, partner)
        self.has_betrayed |= betrays
        raided = ss.callers(view, self.seat) > 1
        best, most, roll = 0, -1e9, bl.roll(self, PRIME)
        for action in legal:
            worth = play_worth(self, view, rules, action, partner, betrays)
            whim, mood = noise(roll, action)
            if bl.kind(action) == ss.SABOTAGE or (bl.kind(action) == ss.REFLECT and not raided):
                worth *= 1 + self.variety * (2 * mood - 1)
            worth += WHIM * whim
            if worth > most:
                best, most = action, worth
        return best


class Loner(_Traveller):
    """Heads west every round, joins no convoy, and attacks only a player who is about to win."""

    sociability: float = style.sociability(0.0)
    alarm: float = style.alarm(1.0)


class ConvoyPartner(_Traveller):
    """Convoys every round, with the same partner if it can. It keeps its word, and never attacks."""

    refuses: Refusal = style.refuses(Refusal.NEVER)


class Betrayer(_Traveller):
    """Convoys until its partner nears the goal, then agrees to one more and sabotages the partner instead."""

    refuses: Refusal = style.refuses(Refusal.NEVER)
    betray_within: int = style.betray_within(3)
    alarm: float = style.alarm(1.0)


class Saboteur(_Traveller):
    """Moves once a round, in a convoy if it can, and spends the other turn sabotaging its chief rival."""

    sabotage: float = style.sabotage(1.2)
    alarm: float = style.alarm(0.5)


class RaidCaller(_Traveller):
    """Moves once a round, in a convoy if it can, and calls or joins raids on its chief rival."""

    raid: float = style.raid(0.5)
    alarm: float = style.alarm(0.5)


class Turtle(_Traveller):
    """Moves once a round, never attacks, and defends at the least sign of danger."""

    caution: float = style.caution(4.0)


class CardReader(_Traveller):
    """Reads the locked cards: it attacks a rival whose Defend card is spent, and guards only against live threats."""

    sabotage: float = style.sabotage(0.4)
    raid: float = style.raid(0.3)
    alarm: float = style.alarm(0.5)
    reads_cards: bool = style.reads_cards(True)


class Heuristic(_Traveller):
    """Convoys with those who keep their word, reads the locked cards, and mixes its attacks on close rivals."""

    refuses: Refusal = style.refuses(Refusal.WITHOUT_TALK)
    sabotage: float = style.sabotage(0.65)
    raid: float = style.raid(0.4)
    alarm: float = style.alarm(0.5)
    caution: float = style.caution(0.65)
    thrift: float = style.thrift(0.45)
    haste: float = style.haste(0.4)
    variety: float = style.variety(0.9)
    reads_cards: bool = style.reads_cards(True)


class Turncoat(bl.Agent):
    """A layer, as in `heuristic+turncoat`: heads west rather than convoy a partner who is ahead of it to the goal."""

    def play(self, view: State, rules: Rules, legal: bl.Array) -> int | None:
        if not ss.in_convoy_pact(view, self.seat) or not bl.allowed(legal, ss.HEAD_WEST):
            return None
        return ss.HEAD_WEST if crowns(view, rules, self.seat, view.offered[self.seat]) else None
