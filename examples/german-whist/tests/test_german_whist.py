from pathlib import Path
from random import Random

from referee.games import SEATS, Viewer, sees_secrets
from referee_replay.conformance import Conformance, LocalMatch


class TestGermanWhist(Conformance):
    game_id = "german-whist"
    golden = Path(__file__).with_name("golden.txt")

    def twins(self, rng: Random, viewer: Viewer) -> tuple[LocalMatch, LocalMatch]:
        """The cards that the viewer hasn't seen yet change places."""
        match = self.new_match(rng)
        match.play_randomly(rng, moves=rng.randrange(36))
        now = match.states[-1]
        hidden = [card for seat in SEATS if not sees_secrets(viewer, seat) for card in now.hand(seat)]
        turned_up = {state.stock[0] for state in match.states if state.stock}
        return match.twins([card for card in (*hidden, *now.stock) if card not in turned_up], rng)
