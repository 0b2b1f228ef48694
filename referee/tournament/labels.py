"""What pairings and standings call each player: their name, with their id if the name could mean another."""

from collections.abc import Collection, Iterable, Mapping
from typing import TYPE_CHECKING, TypeAlias

from referee.text.typed import fold

if TYPE_CHECKING:
    from referee.tournament.state import Player

# Every text that could stand for a player, and the ids of those that it could stand for.
Meanings: TypeAlias = Mapping[str, tuple[str, ...]]


def with_named(
    players: Mapping[str, "Player"], meanings: Meanings, named: Iterable["Player"], bye_words: Collection[str]
) -> tuple[Mapping[str, "Player"], Meanings]:
    """With those who are new or renamed. Only they and their namesakes are looked at."""
    players, meanings = dict(players), dict(meanings)
    touched: set[str] = set()
    unsure: set[str] = set()
    for player in named:
        for text in _texts(players[player.id]) if player.id in players else ():
            meanings[text] = tuple(one for one in meanings.get(text, ()) if one != player.id)
            touched.add(text)
        for text in _texts(player):
            meanings[text] = (*meanings.get(text, ()), player.id)
            touched.add(text)
        players[player.id] = player
        unsure.add(player.id)
    # Of those who share a text, only the first can have had it, or can now have it, alone.
    unsure.update(one for text in touched for one in meanings[text][:1])
    for player in map(players.__getitem__, unsure):
        name = fold(player.name)
        is_own = len(meanings[name]) == 1 and name not in bye_words
        players[player.id] = player._replace(label=player.name if is_own else _with_id(player))
    return players, meanings


def _texts(player: "Player") -> set[str]:
    return {fold(player.name), fold(player.id), fold(_with_id(player))}


def _with_id(player: "Player") -> str:
    return f"{player.name} ({player.id})"
