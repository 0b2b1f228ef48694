"""What each viewer sees.

A view is joined from cached pieces, each a serialised View with one part set: parsing merges them.
"""

from functools import cache, lru_cache

from referee.games.bash_and_smash.notation import spell
from referee.games.bash_and_smash.rules import PARRIES_PER_ROUND, why_no_parry
from referee.games.bash_and_smash.state import Clash, Play, Round, Side, State
from referee.games.seats import A, B, Seat, Viewer, sees_secrets
from referee.locales.wording import language, say
from referee.v1.bash_and_smash_pb2 import BashAndSmashClash
from referee.v1.bash_and_smash_pb2 import BashAndSmashEvent as Event
from referee.v1.bash_and_smash_pb2 import BashAndSmashView as View
from referee.v1.match_pb2 import Action, Prompt

_FACE_DOWN = Play(0, parry=True)


def view(state: State, viewer: Viewer) -> View:
    rounds, (side_a, side_b) = state.rounds, state.sides
    owns = (sees_secrets(viewer, A), sees_secrets(viewer, B))
    sees_parries = (True, True) if rounds[-1].over else owns  # BS-H4
    winners = [played.winner for played in rounds]
    shown = View.FromString(
        b"".join(map(_round, rounds))
        + _player(A, side_a, winners.count(A), owns[0], sees_parries[0])
        + _player(B, side_b, winners.count(B), owns[1], sees_parries[1])
        + _clashes(state.clashes, sees_parries)
    )
    shown.rush_cards = state.rush_cards
    shown.last_round = state.last_round
    return shown


def show(event: Event, viewer: Viewer) -> Event:
    kind = event.WhichOneof("kind")
    if kind == "chosen" and not sees_secrets(viewer, event.chosen.seat):
        return Event(chosen=Event.Chosen(seat=event.chosen.seat))
    if kind == "clash" and (event.clash.a.parry or event.clash.b.parry):
        sees = (sees_secrets(viewer, A), sees_secrets(viewer, B))
        return Event(clash=_clash(Clash.of(event.clash), sees))
    return event


def prompt(state: State, seat: Seat) -> Prompt:
    side, in_rush = state.side(seat), state.rush_cards > 0
    return _prompt(side.hand, _may_parry(len(side.parries), side.just_parried, in_rush), in_rush, language())


@cache
def _may_parry(used: int, just_parried: bool, in_rush: bool) -> bool:
    return why_no_parry(Side(parries=(0,) * used, just_parried=just_parried), in_rush) is None


@cache
def _prompt(hand: tuple[int, ...], may_parry: bool, in_rush: bool, _language: str) -> Prompt:
    plays = [
        Play(card, parry).as_action() for parry in (False, True) for card in hand if may_parry or not parry
    ]
    text = say("Hit or Parry?") if may_parry else say("Choose a Hit.")
    text = say("Rush! The lower card wins.") if in_rush else text
    return Prompt(text=text, legal=[Action(notation=spell(play), bash_and_smash=play) for play in plays])


@lru_cache(maxsize=8192)
def _round(played: Round) -> bytes:
    score_a, score_b = played.scores
    shown = View.Round(score_a=score_a, score_b=score_b, over=played.over, winner=played.winner)
    return View(rounds=[shown]).SerializeToString()


@lru_cache(maxsize=32768)
def _player(seat: Seat, side: Side, rounds_won: int, sees_choice: bool, sees_parries: bool) -> bytes:
    shown = View()
    shown.players.add(
        seat=seat,
        hand_count=len(side.hand),
        unseen=side.hand if sees_parries else sorted(side.hand + side.parries),
        parries_left=PARRIES_PER_ROUND - len(side.parries),
        has_chosen=side.choice is not None,
        choice=side.choice.as_action() if side.choice and sees_choice else None,  # BS-H3
        rounds_won=rounds_won,
        just_parried=side.just_parried,
    )
    return shown.SerializeToString()


@lru_cache(maxsize=8192)
def _clashes(clashes: tuple[Clash, ...], sees: tuple[bool, bool]) -> bytes:
    if not clashes:
        return b""
    return _clashes(clashes[:-1], sees) + View(clashes=[_clash(clashes[-1], sees)]).SerializeToString()


@lru_cache(maxsize=8192)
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
