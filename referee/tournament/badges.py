"""Notes which record gave each of an event's tokens. No rule and no view depends on it."""

from dataclasses import replace

from referee.log.badges import badge_of
from referee.tournament.state import State
from referee.v1.tournament_pb2 import TournamentRecord


def with_badges(before: State, after: State, record: TournamentRecord) -> State:
    badge = badge_of(record)
    if record.link.seq == 1:
        after = replace(after, badge=badge)
    if after.sign_up.link_number != before.sign_up.link_number:
        after = replace(after, link_badge=badge)
    given = [event.token_replaced for event in record.events if event.HasField("token_replaced")]
    if len(after.players) > len(before.players):
        given += after.players.keys() - before.players.keys()
    if not given:
        return after
    badged = {one: after.players[one]._replace(badge=badge) for one in given}
    return replace(after, players={**after.players, **badged})
