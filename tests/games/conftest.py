import pytest


@pytest.fixture
def says():
    """The legal actions in words, or the one given."""

    def words(position, action=None):
        texts = {a: position.game.action_text(position.state.decision, a) for a in position.legal}
        return list(texts.values()) if action is None else texts[action]

    return words
