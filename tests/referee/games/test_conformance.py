"""The referee's own games take the suite that it ships."""

from referee.games.registry import GAMES
from referee_replay.conformance import Conformance
from referee_replay.terminal.drawings import Drawing, drawing_of
from tests.referee.games.bash_and_smash import kit as bash_and_smash
from tests.referee.games.precious_memories import kit as precious_memories


def suite(game_id, kit):
    parts = {name: staticmethod(getattr(kit, name)) for name in ("new_match", "illegal", "probes", "twins")}
    return type(game_id, (Conformance,), {"game_id": game_id, "golden": kit.GOLDEN, **parts})


TestBashAndSmash = suite("bash-and-smash", bash_and_smash)
TestPreciousMemories = suite("precious-memories", precious_memories)


def test_each_has_a_kit_and_a_drawing():
    ours = [game.id for game in GAMES.values() if type(game).__module__.startswith("referee.")]
    assert ours == [TestBashAndSmash.game_id, TestPreciousMemories.game_id]
    assert all(drawing_of(game_id) != Drawing() for game_id in ours)
