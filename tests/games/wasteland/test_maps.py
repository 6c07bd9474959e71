from collections import Counter

import pytest
from matplotlib.figure import Figure
from openpyxl import Workbook

import balance as bl
from balance.games.wasteland import declarations as d, drawing, game, land, tables as t
from balance.games.wasteland.maps import SIDE
from balance.games.wasteland.state import PARTY

MAP = game.schema.rules["map"]


def test_a_random_map_holds_the_whole_bag():
    dealt = Counter(bl.Position(game).state.terrain)
    assert [dealt[kind] for kind in range(9)] == [32, 8, 8, 32, 32, 84, 0, 0, 0]


def test_san_sebastian_has_its_sea_to_the_north(table):
    terrain = bl.Position(game, {"map": "san-sebastian"}).state.terrain
    assert [terrain[table.tile(name)] for name in ("A1", "G4", "G6", "A14")] == [t.LAKE, t.SAND, t.ROCKS, t.GRASS]


def test_a_laid_map_starts_round_the_bases_and_grows_a_tile_a_turn(table):
    position = table(map="laid")
    assert position.state.unlaid == 196 - 18
    assert position.rules.terrain[position.state.terrain[table.tile("B2")], t.CAN_SETTLE]
    assert position.decision == "lay"
    assert {"D1", "D4", "E2", "I4"} <= set(position.moves)
    assert not {"C3", "A5", "J2"} & set(position.moves)
    position.do("D4")
    assert position.draw().state.free.sum() == 10


def test_bases_are_three_apart_or_as_far_as_can_be(table):
    position = bl.Position(game, {"map": "GGVGGW", "players": 3})
    assert position.legal == [0, 1, 3, 4]
    position.play(0)
    assert position.legal == [3, 4]
    position.play(4)
    assert position.legal == [1, 3]


@pytest.mark.parametrize(
    ("rules", "words"),
    [
        ({"map": "GGG/VVV"}, "only 3 tiles"),
        ({"map": "GGG/GXG"}, "row 2, column 2 of the grid: 'X'"),
        ({"map": "GGG/GG"}, "row 2, column 3 of the grid: the cell is empty"),
        ({"map": "G" * 17}, "17 columns"),
        ({"map": "randum"}, "random, laid"),
        ({"town.tiles": 83}, "195 tiles"),
        ({f"{event}.count": 0 for event in t.EVENTS}, "event deck is empty"),
        ({f"{card}.count": 0 for card in t.CARDS[:-1]}, "player deck is empty"),
    ],
)
def test_impossible_settings_are_refused(rules, words):
    with pytest.raises(bl.BadInput, match=words):
        bl.Position(game, rules)


@pytest.mark.parametrize(("name", "gap"), [("map.csv", ","), ("map.tsv", "\t")])
def test_a_file_of_letters_or_names_becomes_its_letters(tmp_path, name, gap):
    path = tmp_path / name
    path.write_text("Grass, b ,river\nW,town,LAKE\n".replace(",", gap))
    assert MAP.parse(str(path)) == MAP.parse(path) == MAP.parse("GBV/WBL") == "GBV/WBL"
    path.write_text("G,G\nG,desert\n".replace(",", gap))
    with pytest.raises(bl.BadInput, match="row 2, column 2 of the grid: 'desert'"):
        MAP.parse(path)


def test_a_workbook_map_may_have_a_title_and_numbered_margins(tmp_path):
    book = Workbook()
    for row in (["Our valley"], [], [None, *"ABC"], [1, "Grass", "b", "river"], [2, "W", "town", "LAKE"], [3, *"GGG"]):
        book.active.append(row)
    book.save(tmp_path / "map.xlsx")
    terrain = bl.Position(game, {"map": str(tmp_path / "map.xlsx"), "players": 2}).state.terrain
    assert [*terrain[:3], *terrain[SIDE : SIDE + 3]] == [t.GRASS, t.TOWN, t.RIVER, t.WOODS, t.TOWN, t.LAKE]
    book.active["C5"] = "desert"
    book.save(tmp_path / "map.xlsx")
    with pytest.raises(bl.BadInput, match="row 2, column 2 of the grid: 'desert'"):
        MAP.parse(tmp_path / "map.xlsx")


def test_pieces_on_one_tile_do_not_hide_each_other(table):
    position = table()
    position.put(1, PARTY, "B2", 2)
    axes = Figure().subplots()
    drawing.picture(position.state, position.rules, axes)
    assert [text.get_position() for text in axes.texts] == [(0.75, 1), (6, 1), (1.25, 1)]


def test_the_decks_are_the_designers():
    assert list(bl.Position(game).state.cards_left) == [30, 109]
    assert bl.Position(game, {"combat_cards": 5}).state.cards_left[1] == 114


def test_the_map_is_drawn_as_text_and_as_a_picture(table):
    position = table()
    position.put(0, t.WELL, "A1")
    position.put(1, PARTY, "F4", 2)
    lines = drawing.describe(position.state, position.rules).splitlines()
    assert lines[:3] == ["   A  B  C  D  E  F  G  H", " 1 G+ G  W  W  V  B  B  B", " 2 G  B0 W  S  V  B  B1 B"]
    axes = Figure().subplots()
    drawing.picture(position.state, position.rules, axes)
    assert len(axes.patches) == 48
    assert [(text.get_text(), text.get_position()) for text in axes.texts] == [
        ("0", (1, 1)),
        ("1", (6, 1)),
        ("2", (5, 3)),
    ]


def test_distance_counts_diagonals_as_one(table):
    assert land.distance(table.tile("B2"), table.tile("E4")) == 3
    assert table().marks(d.BASE_TERRAIN, 0) == {"town": 1}
