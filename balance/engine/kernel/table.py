"""The record through which one worker plays one job. It holds the whole set-up, and says where play stands."""

from balance.engine import limits
from balance.engine.records import HANDLE, Field, Layout

SEATS = (limits.MAX_SEATS,)
PLAYERS = (limits.MAX_PLAYERS,)
LAYERS = (limits.MAX_LAYERS,)

AGENTS_STREAM, SEATING_STREAM = limits.MAX_LUCK, limits.MAX_LUCK + 1
GAME_CODE = -1  # `asking`, while no agent is at work


def _numbers(*names: str) -> dict[str, Field]:
    return dict.fromkeys(names, Field())


TABLE = Layout(
    {
        # Control: the watcher sets `stop`, and reads the rest to find a failure or an endless loop.
        **_numbers("stop", "beat", "game", "steps", "asking", "action", "granted", "_is_table"),
        # The game: its functions, its records, and their sizes.
        **dict.fromkeys(("step", "standing", "state", "sight", "rules", "masks", "shown"), Field(kind=HANDLE)),
        "play": Field(kind=HANDLE),  # `play_deals`, as it was compiled for this game
        **_numbers("words", "shown_count", "seats", "max_steps", "lucks", "measures", "labels"),
        **_numbers("observed", "restriction_count", "rotations", "shuffled", "drawn", "places", "agents", "stride"),
        **_numbers("sides", "first_side_label"),  # those that the game declares
        "stream_key": Field((limits.MAX_LUCK + 2,)),
        # Where finished games are added up and written, if anywhere.
        **dict.fromkeys(("totals", "rows"), Field(kind=HANDLE)),
        **_numbers("totals_width", "row_width"),
        # This game's seats.
        "player": Field(SEATS),
        "seating_stream": Field((1,)),
        "me": Field((limits.MAX_SEATS, limits.MAX_DEPTH), HANDLE),
        **_numbers("waived", "narrowed"),
        # This game's story so far, from the standings at each round's end.
        **_numbers("round", "samples", "leader", "lead_changes", "stood_last", "streak", "best_total"),
        "standing_total": Field(SEATS),
        "story": Field((5, 2)),
        # The line-up: places hold members, each member is a player, and a player is a run of layers.
        "order": Field(PLAYERS),
        "first_member": Field((limits.MAX_PLAYERS + 1,)),
        "member": Field((limits.MAX_PLAYERS * limits.MAX_SEATS,)),
        "member_odds": Field((limits.MAX_PLAYERS * limits.MAX_SEATS,)),
        **dict.fromkeys(("first_layer", "depth", "agent", "gift", "attended"), Field(PLAYERS)),
        "restrictions": Field((limits.MAX_RESTRICTIONS, 9)),
        "template": Field(LAYERS, HANDLE),
        "template_words": Field(LAYERS),
        "observe": Field(LAYERS, HANDLE),
        "looks": Field((limits.MAX_LAYERS, limits.MAX_DECISIONS), "int8"),
        "policy": Field((limits.MAX_LAYERS, limits.MAX_DECISIONS), HANDLE),
    }
)
