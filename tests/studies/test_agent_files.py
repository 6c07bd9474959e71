"""Where a TOML file's saved bots are looked for."""

from balance.engine.loading import load_game
from balance.studies.ask.forms import read_questions


def test_a_saved_bot_is_read_from_beside_the_file_if_it_is_there(tmp_path):
    (tmp_path / "near.bot").touch()
    (tmp_path / "q.toml").write_text(
        'panel = { others = ["near.bot(lookahead=false)+hold", "far.bot"] }\n'
        'question = [{ id = "q", question = "Well?", part = [{ ask = "Is it so?", above = 0, margin = 0 }] }]'
    )
    others = read_questions(load_game("pig"), tmp_path / "q.toml").panel.others
    assert others == [f"{tmp_path / 'near.bot'}(lookahead=false)+hold", "far.bot"]
