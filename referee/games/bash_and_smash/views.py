"""What each viewer sees.

A view is joined from cached pieces, each a serialised View with one part set.
"""

from functools import cache, lru_cache
from itertools import repeat

from referee.games.bash_and_smash.notation import spell
from referee.games.bash_and_smash.rules import PARRIES_PER_ROUND, why_no_parry
from referee.games.bash_and_smash.state import Clash, Play, Round, Side, State
from referee.games.packing import packer
from referee.games.seats import A, B, Seat, Viewer, sees_secrets
from referee.locales.wording import language, say
from referee.v1.bash_and_smash_pb2 import BashAndSmashClash
from referee.v1.bash_and_smash_pb2 import BashAndSmashEvent as Event
from referee.v1.bash_and_smash_pb2 import BashAndSmashView as View
from referee.v1.match_pb2 import Action, Prompt

_FACE_DOWN = Play(0, parry=True)
_in_players = packer(View, "players")


def packed_view(state: State, viewer: Viewer) -> bytes:
    rounds, (side_a, side_b) = state.rounds, state.sides
    owns = _owns(viewer)
    sees_parries = (True, True) if rounds[-1].over else owns  # BS-H4
    played, won_a, won_b = _rounds(rounds)
    return b"".join(
        (
            played,
            _player(A, side_a, won_a, owns[0], sees_parries[0]),
            _player(B, side_b, won_b, owns[1], sees_parries[1]),
            *map(_packed_clash, state.clashes, repeat(sees_parries)),
            _flags(state.rush_cards, state.last_round),
        )
    )


def show(event: Event, viewer: Viewer) -> Event:
    kind = event.WhichOneof("kind")
    if kind == "chosen" and not sees_secrets(viewer, event.chosen.seat):
        return Event(chosen=Event.Chosen(seat=event.chosen.seat))
    return Event(clash=_clash(Clash.of(event.clash), _owns(viewer))) if kind == "clash" else event


def packed_prompt(state: State, seat: Seat) -> bytes:
    side, in_rush = state.side(seat), state.rush_cards > 0
    return _prompt(side.hand, _may_parry(len(side.parries), side.just_parried, in_rush), in_rush, language())


@cache
def _may_parry(used: int, just_parried: bool, in_rush: bool) -> bool:
    return why_no_parry(Side(parries=(0,) * used, just_parried=just_parried), in_rush) is None


@cache
def _prompt(hand: tuple[int, ...], may_parry: bool, in_rush: bool, _language: str) -> bytes:
    text = say("Hit or Parry?") if may_parry else say("Choose a Hit.")
    text = say("Rush! The lower card wins.") if in_rush else text
    legal = [_offer(card, parry) for parry in (False, True) for card in hand if may_parry or not parry]
    return Prompt(text=text).SerializeToString() + b"".join(legal)


@cache
def _offer(card: int, parry: bool) -> bytes:
    play = Play(card, parry).as_action()
    return Prompt(legal=[Action(notation=spell(play), bash_and_smash=play)]).SerializeToString()


@cache
def _owns(viewer: Viewer) -> tuple[bool, bool]:
    return sees_secrets(viewer, A), sees_secrets(viewer, B)


@lru_cache(maxsize=4096)
def _rounds(rounds: tuple[Round, ...]) -> tuple[bytes, int, int]:
    """With how many each seat has won."""
    winners = [played.winner for played in rounds]
    return b"".join(map(_round, rounds)), winners.count(A), winners.count(B)


@cache
def _flags(rush_cards: int, last_round: bool) -> bytes:
    return View(rush_cards=rush_cards, last_round=last_round).SerializeToString()


@lru_cache(maxsize=8192)
def _round(played: Round) -> bytes:
    score_a, score_b = played.scores
    shown = View.Round(score_a=score_a, score_b=score_b, over=played.over, winner=played.winner)
    return View(rounds=[shown]).SerializeToString()


@lru_cache(maxsize=4096)
def _player(seat: Seat, side: Side, rounds_won: int, sees_choice: bool, sees_parries: bool) -> bytes:
    hand, parries, just_parried, choice = side
    unseen = hand if sees_parries or not parries else tuple(sorted(hand + parries))
    counts = _counts(seat, len(hand), len(parries), choice is not None, rounds_won, just_parried)
    return _in_players(counts + _unseen(unseen) + _choice(choice if sees_choice else None))  # BS-H3


@cache
def _counts(seat: Seat, hand: int, parries: int, has_chosen: bool, won: int, just_parried: bool) -> bytes:
    return View.Player(
        seat=seat,
        hand_count=hand,
        parries_left=PARRIES_PER_ROUND - parries,
        has_chosen=has_chosen,
        rounds_won=won,
        just_parried=just_parried,
    ).SerializeToString()


@cache
def _unseen(cards: tuple[int, ...]) -> bytes:
    return View.Player(unseen=cards).SerializeToString()


@lru_cache(maxsize=64)
def _choice(choice: Play | None) -> bytes:
    return View.Player(choice=choice and choice.as_action()).SerializeToString()


@lru_cache(maxsize=8192)
def _packed_clash(clash: Clash, sees: tuple[bool, bool]) -> bytes:
    return View(clashes=[_clash(clash, sees)]).SerializeToString()


def _clash(clash: Clash, sees: tuple[bool, bool]) -> BashAndSmashClash:
    a = _FACE_DOWN if clash.a.parry and not sees[0] else clash.a
    b = _FACE_DOWN if clash.b.parry and not sees[1] else clash.b
    return BashAndSmashClash(
        a=a.as_action(),
        b=b.as_action(),
        scorer=clash.scorer,
        points=clash.points,
        rush=clash.rush,
        rule=clash.rule,
    )
