"""What a match's kind holds a command to, before any rule of play."""

import pytest

from referee.errors import BadInput
from referee.games.seats import NOBODY, A
from referee.match.kind import MATCH
from referee.v1.log_pb2 import ROLE_JUDGE, ROLE_ORGANISER, ROLE_PLAYER, ROLE_SPECTATOR, Command, Record
from tests.support.matches import LocalMatch


@pytest.mark.parametrize(
    "command",
    [
        Command(role=ROLE_JUDGE, seat=A, action={"notation": "concede"}),
        Command(role=ROLE_PLAYER, seat=NOBODY, action={"notation": "concede"}),
        Command(role=ROLE_PLAYER, seat=A, look="the table"),
        Command(role=ROLE_SPECTATOR, call={}),
        Command(role=ROLE_ORGANISER, check_clocks={}),
        Command(role=ROLE_ORGANISER),
    ],
)
def test_a_command_is_only_for_those_who_may_give_it(command):
    match = LocalMatch()
    with pytest.raises(BadInput, match="sender may give"):
        MATCH.decide(match.state, Record(command=command), match.now)


def test_a_match_begins_once_and_before_all_else():
    match = LocalMatch()
    first = match.history.records[0]
    assert MATCH.agrees(None, first, MATCH.decide(None, first, match.now))
    for state, record in ((match.state, first), (None, Record(command=match.command(A, "hit 1")))):
        with pytest.raises(BadInput, match="begins once"):
            MATCH.decide(state, record, match.now)
