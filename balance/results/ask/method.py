"""What a report says once: how strong its bots are, how it was made, and what was assumed."""

from collections.abc import Sequence

from balance.report import Section, Unit, percent
from balance.results.ask.brief import figure_text
from balance.results.ask.records import Answers, Member, PanelStrength
from balance.results.record import About
from balance.results.sections import INTERVALS
from balance.stats import Estimate
from balance.text import counted, listed, settings_text, value_text

NOT_STRONGER = ", which is not clearly more than its share, so that test is unresolved"
PEOPLE = "These are answers about bots. People bargain, misjudge and hold grudges, so playtest what matters."
SMALL_GAIN = 0.05  # in a share of the wins
MOST_ASSUMED = 40
PANEL = (
    "Each bot plays a share of every trial's games. A figure is their mean, and its range runs from the lowest bot's "
    "figure to the highest, widened by the luck of the games (95%). A plain yes or no holds over that whole range."
)


def _span(values: Sequence[Estimate], unit: Unit) -> str:
    ends = dict.fromkeys(figure_text(pick(values), unit) for pick in (min, max))
    return " to ".join(ends)


def _against_rival(panel: PanelStrength, members: Sequence[Member]) -> str:
    own, theirs = (_span(x, panel.unit) for x in zip(*((m.result, m.rival_result) for m in members), strict=True))
    text = (
        f"Alone among {panel.rival} players, {panel.what} of one of them is {own}; that of one {panel.rival} among "
        f"them is {theirs}. Among equals it is {figure_text(panel.usual, panel.unit)}."
    )
    if all(member.gain.sign < 0 and member.rival_gain.sign < 0 for member in members):
        text += " So the odd one out loses, and neither is the stronger."
    return text


def _reply(panel: PanelStrength) -> str:
    if not panel.replied_to:
        return "No bot was trained to beat them, so we don't know how far they can be outplayed."
    gain, result = panel.reply_gain, figure_text(panel.reply_result, panel.unit)
    target = "the first self-taught bot" if panel.replied_to.startswith("learned(seed=") else panel.replied_to
    text = f"A bot trained only to beat {target}, over all its decisions, gets {result}"
    own = [member for member in panel.members if member.bot == panel.replied_to]
    if any(member.weak or member.rival_gain.low > max(gain.high, 0) for member in own):
        return f"{text}. That proves little, since {panel.rival} shows that they can be beaten: train for longer."
    if gain.sign < 0:
        return f"{text}. It didn't learn even to match that bot, so this proves little: better play may exist."
    if gain.sign == 0:
        return f"{text}, and no clear gain. That is some ground for trust, though a longer training might find one."
    text += f", a gain of {figure_text(gain, panel.difference_unit, signed=False)}. "
    if panel.difference_unit == "points" and gain.high < SMALL_GAIN:
        return f"{text}So they have only small flaws that we could find."
    return f"{text}So they can be outplayed, and an expert table may overturn an effect that is smaller than that."


def _is_hand_written(bot: str) -> bool:
    return not any(word in bot for word in ("learned", "search", "random", ".bot"))


def trust(record: Answers, about: About) -> Section | None:
    """How strong the bots are, and what that means."""
    if not (panel := record.panel):
        if about.learned:
            return None
        return Section(
            "How far to trust the bots", "No learned bot played, and none was trained to beat these.", brief=False
        )
    learned = [bot for bot in panel.bots if bot.startswith("learned(seed=")]
    trained = [counted(len(learned), "self-taught bot")] * bool(learned)
    others = [bot + " (written by hand)" * _is_hand_written(bot) for bot in panel.bots if bot not in learned]
    said = [f"The answers come from {' and '.join([*trained, *others])}."]
    if members := [x for x in panel.members if x.players == about.players and x.bot in (learned or panel.bots)]:
        said.append(_against_rival(panel, members))
    if weak := [x.bot + f" with {x.players} players" * (x.players != about.players) for x in panel.members if x.weak]:
        said.append(f"Weak by that test: {listed(weak, 3)}. Nothing that only weak bots played is stated plainly.")
    return Section("How far to trust the bots", " ".join([*said, _reply(panel)]))


def method(record: Answers, about: About) -> Section:
    text = PANEL if record.panel and len(record.panel.bots) > 1 else INTERVALS
    text += " Each question's measure and margin are in the game's file of questions."
    if thorough := record.thorough:
        text += (
            f" “Stronger bots” puts {thorough.stronger} in the place of {thorough.than}; one of them at a "
            f"table of {thorough.than} wins {percent(thorough.win_rate)}"
            f"{NOT_STRONGER * (not thorough.is_stronger)}. Adapted bots are instead fitted for longer. Each verdict "
            f"was also put to {thorough.assumed_sets} plausible sets of the assumed figures. An answer says so if "
            "either reversed it."
        )
    if len(record.answers) > 1:
        text += (
            f" For every part and figure of one answer, run balance ask {about.game} {record.answers[0].id}. {PEOPLE}"
        )
    return Section("How to read this", text, brief=bool(record.thorough))


def assumed(about: About) -> Section:
    """The rules that were changed, and by name alone those that the rulebook doesn't give."""
    text = f"Changed from the printed rules: {settings_text(about.changes)[:2000]}. " * bool(about.changes)
    if rules := [f"{one.rule}={value_text(one.value)}" for one in about.assumed]:
        text += (
            f"The rulebook doesn't give these, so we chose them: {listed(rules, MOST_ASSUMED)}. "
            f"balance rules {about.game} explains each, and --set changes it."
        )
    return Section("What we assumed", text.strip() or "No figure here was assumed.", brief=bool(about.changes))
