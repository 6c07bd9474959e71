"""The two ways a study stops early: the user's input is wrong, or a game or an agent broke."""

import difflib
from collections.abc import Iterable


class BadInput(ValueError):
    """Something the user gave can't be used. The message names the cause and the fix."""


class Broken(RuntimeError):
    """A game or an agent failed to compile, raised, played illegally or never returned."""


def unknown(what: str, name: object, known: Iterable[str]) -> BadInput:
    """The error for a name that isn't among `known`, pointing to the nearest one."""
    names = list(known)
    near = difflib.get_close_matches(str(name).lower(), names, n=1, cutoff=0.6)
    if near:
        hint = f"Did you mean {near[0]!r}?"
    elif names:
        hint = f"Choose from {', '.join(names[:15])}{', ...' if len(names) > 15 else '.'}"
    else:
        hint = "There are none."
    return BadInput(f"Unknown {what} {str(name)[:80]!r}. {hint}")
