"""Each mistake is refused at its line, with nothing compiled."""

import pytest

import balance as bl
from balance.engine.native import compiler

DEAL = "s.deck.fill()\ns.deck.deal(2, to=s.hand[0])\ns.deck.deal(2, to=s.hand[1])\ns.ask(0, AGREE)\n"
MORE = "def best(s):\n    return max(c.cost for c in s.hand[0])\ndef offer(s, card):\n    s.ask(1, AGREE)\n"
MORE += "WORTH = {'Red': 1}\n"

# The line at fault ends in a comment.
MISTAKES = {
    "drawn = s.deck.draw(to=s.hand[0])\ns.ask(1, AGREE)  #\ns.hand[0].move(drawn, to=s.table)": "`drawn` holds a",
    "most = best(s)\ns.ask(1, AGREE)  #\ns.gold = most": "`most` holds a secret",
    "most = best(s)\ns.gold = most + s.ask(0, NUMBER, range(most))  #": "holds a secret",
    "n = 0\nif DOG in s.hand[0]:\n    n = 1\ns.ask(1, AGREE)  #\ns.gold = n": "`n` holds a secret",
    "card = s.ask(0, HIDE, s.hand[0])\ns.ask(1, AGREE)  #\ns.gold = card": "`card` holds a secret",
    "if DOG in s.hand[1]:\n    s.ask(1, AGREE)  #": "Whether play stops here depends on a secret",
    "if DOG in s.hand[1]:\n    return\ns.ask(1, AGREE)  #": "Whether play stops here depends on a secret",
    "for card in s.hand[1]:\n    s.ask(1, AGREE)  #": "Whether play stops here depends on a secret",
    "while True:\n    s.ask(1, AGREE)  #\n    if DOG in s.deck:\n        break": "Whether play stops here depends",
    "offer(s, s.deck.draw(to=s.hand[0]))  #": "hands a secret",
    "s.ask(1, AGREE, most=best(s))  #": "shown with this question depends on a secret",
    "s.say(f'It has {best(s)}')  #": "which every seat hears, depends on a secret",
    "s.ask(0, PICK, s.deck)  #": "that the seat asked can't see",
    "for seat in s.seats():\n    for rival in s.seats():\n        s.may(seat, PICK, s.hand[rival])  #": "can't see",
    "s.ask(0, NUMBER, range(s.roll(6)))  #": "changes the game, or draws",
    "half = s.gold / 2\ns.ask(0, AGREE)  #\ns.gold = int(half)": "`half` may be a fraction",
    "s.gold = len(s.deck) / 2  #": "s.gold holds a whole number, and this may be a fraction",
    "s.score[0] += 0.5  #": r"s.score\[0\] holds a whole number",
    "a = [1]\nb = a\ns.ask(0, AGREE)  #\nb.append(2)\ns.gold = len(a)": "a and b are one list",
    "s.gold = ANT.cots  #": "Did you mean 'cost'",
    "s.glod = 1  #": "Did you mean 'gold'",
    "s.gold = int(ANT.suit == 'bleu' or ANT.suit == 'blues')  #": "Did you mean 'blue'",
    "s.deck.drw(to=s.table)  #": "Did you mean 'draw'",
    "s.deck.draw(to=s.hand)  #": "Say whose",
    "for hand in s.hand:  #\n    hand.move_all(to=s.deck)": r"loop over s.seats\(\)",
    "s.hand[0, ANT] += 1  #": "changes only by its methods",
    "ANT.cost = 2  #": "can't change in play",
    "seats = iter(s.seats())  #\ns.gold = next(seats)": "An iterator can't be kept",
    "seen = {}  #": "A dictionary can't be made or changed in play",
    "WORTH['Red'] = 2  #": "A dictionary can't be made or changed in play",
    "s.gold = WORTH[ANT.suit]  #": "write 'Red' as 'red'",
    "s.gold = int(ANT.suit in {'Red'})  #": "write 'Red' as 'red'",
    "s.gold = int(ANT.suit < DOG.suit)  #": "make the column an IntEnum",
    "x = ANT.suit\nx = ANT.name\ns.gold = int(x == 'ant')  #": "texts from several places",
    "s.gold = s.table.count(ANT.name)  #": "Look one up by name",
    "s.ask(0, PICK, ['ant', 'bee'])  #": "An option can't be text",
    "s.hand[0].move(s.hand[0][0], to=s.table)  #": "A zone has no first card",
    "s.table.remove(ANT)  #": r"Write zone.move\(card",
    "s.deck.draw(2, to=s.table)  #": r"write deal\(count",
    "s.score = [1, 2, 3]  #": r"s.score\[:\] =",
    "s.gold = s.score.index(0)  #": "Make it a list first",
    "bl.finish(s, [0, 1])  #": "takes a mask of seats",
    "import math  #": "top of the file",
    "s.ask(0, NUMBER)  #": "Give the options of number",
    "s.hand[2].move(DOG, to=s.table)  #": "moved dog from seat 2's hand, which holds nothing",
    "s.table.draw(to=s.deck)  #": "drew from the table, which is empty",
    "s.ask(0, PICK, s.table)  #": "a question has no options",
}


@pytest.mark.parametrize("body", MISTAKES, ids=[f"{n}: {words[:30]}" for n, words in enumerate(MISTAKES.values())])
def test_a_mistake_is_named_at_its_line(toy_file, monkeypatch, body):
    monkeypatch.setattr(compiler, "lower_entry", lambda *_: pytest.fail("it began to compile"))
    path = toy_file(DEAL + body, MORE)
    line = next(number for number, text in enumerate(path.read_text().splitlines(), 1) if text.endswith("#"))
    with pytest.raises(bl.Broken, match=MISTAKES[body]) as caught:
        bl.run(path, games=10)
    assert f"toy.py, line {line}" in str(caught.value)


@pytest.mark.parametrize(
    "body",
    [
        "most = s.announce(best(s))\ns.ask(1, AGREE)\ns.gold = most",
        "shown = s.deck.draw(to=s.table)\ns.ask(1, AGREE)\ns.gold = shown.cost",
        "most = best(s)\ns.ask(0, NUMBER, range(most))",
        "most = best(s)\ns.gold += 1 + abs(s.ask(0, NUMBER, range(most)))",
        "most = best(s)\ns.hand[0].move(s.ask(0, PICK, [c for c in s.hand[0] if c.cost == most]), to=s.table)",
        "if DOG in s.hand[0]:\n    s.gold = 1\ns.ask(1, AGREE)",
        "s.hand[1].show_to(0)\ns.ask(0, PICK, s.hand[1].known_to(0))",
    ],
)
def test_a_secret_that_stays_one_is_allowed(toy, body):
    position = bl.Position(toy(DEAL + body, MORE))
    position.play(True)
    position.play(position.legal[0])
    assert position.ending == "finished"


def test_rules_must_finish_the_game(toy):
    with pytest.raises(bl.Broken, match="came to their end without finishing"):
        bl.run(toy("s.ask(0, AGREE)\nreturn"), games=1, jit=False)
