"""What a replay would say can be said."""

from balance.engine.narration import step_sentences
from balance.studies.verify.bench import Bench, legal
from balance.studies.verify.faults import Fault, described


def check_wording(bench: Bench, whole: bool) -> None:
    """Of the compiled state's last events and next actions, and with `whole` of its position."""
    bench.done["replay"] += 1
    try:
        step_sentences(bench.game, bench.state)
        bench.words(legal(bench.state))
        if whole and "describe" in bench.game.hooks:
            bench.game.hooks["describe"](bench.as_plain(), bench.rules).splitlines()
    except Exception as error:
        raise Fault("replay", f"putting the game into words raised {described(error)}") from error
