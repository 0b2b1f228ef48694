from pathlib import Path

from referee.games.seats import SEATS, sees_secrets
from tests.support.matches import LocalMatch, match_request

GOLDEN = Path(__file__).with_name("golden.txt")
_EVERY_PLAY = [f"{kind} {card}" for kind in ("hit", "parry") for card in range(12)]


def new_match(rng):
    return LocalMatch(match_request(options={"max_rounds": str(rng.randint(1, 6))}))


def illegal(match, seat, rng):
    legal = match.legal(seat)
    return [play for play in _EVERY_PLAY if play not in legal]


def probes(match, rng):
    return _EVERY_PLAY


def twins(rng, viewer):
    """Within one round: other cards under the hidden Parries, and another sealed choice at the end."""
    one, two = LocalMatch(), LocalMatch()
    for _ in range(rng.randint(0, 7)):
        for seat in rng.sample(SEATS, 2):
            play = rng.choice([play for play in one.legal(seat) if play in two.legal(seat)])
            one.act(seat, play)
            if play.startswith("parry") and not sees_secrets(viewer, seat):
                play = rng.choice([play for play in two.legal(seat) if play.startswith("parry")])
            two.act(seat, play)
    seat = rng.choice([seat for seat in SEATS if not sees_secrets(viewer, seat)])
    first = rng.choice(one.legal(seat))
    one.act(seat, first)
    two.act(seat, rng.choice([play for play in two.legal(seat) if play != first]))
    return one, two
