import gettext

import pytest

from referee import limits
from referee.games.registry import find_game
from referee.locales import catalogue
from referee.locales.wording import phrase, speaking
from referee.match.narration import narrate, narrate_result
from referee.match.rulebook import RULES, rules_of
from referee.v1.match_pb2 import Event
from referee.v1.match_service_pb2 import WatchResponse
from referee.v1.result_pb2 import Result

NAMES = ["Ann", "Bo"]
CODE = phrase("t.over", "The event is over.").term


class Shouting(gettext.NullTranslations):
    def gettext(self, message):
        return message.replace("concedes", "CONCEDES").replace("concede ", "CONCEDE ")


def told(event):
    update = WatchResponse(events=[event], view={"game": "bash-and-smash", "names": NAMES})
    return next(narrate(update)).text


def test_a_result_without_a_code_is_told_in_its_own_words():
    assert narrate_result(Result(winner=2, reason="luck"), NAMES).text == "Bo wins: luck."


@pytest.mark.parametrize(
    "event",
    [
        Event(ended={"reason": "stale", "reason_code": CODE}),
        Event(ruled={"ruling": {"reason_code": CODE}}),
        Event(looked={"what_code": CODE}),
    ],
)
def test_a_code_is_worded(event):
    assert "The event is over." in told(event)


def test_events_and_rules_are_in_the_readers_language(monkeypatch):
    kinds = {"en": gettext.NullTranslations(), "loud": Shouting()}
    monkeypatch.setattr(catalogue, "translation", kinds.get)
    game = find_game("bash-and-smash")
    with speaking("loud"):
        assert told(Event(conceded={"seat": 1})) == "Ann CONCEDES."
        assert rules_of(game)["REF-1"].text == "A player may CONCEDE at any time."


def test_the_rules_give_the_limits_that_are_kept():
    assert f" {limits.CALLS_PER_PLAYER} times" in RULES["REF-7"].text
    assert f" {limits.RECORDS_OF_PLAY:,} records" in RULES["REF-12"].text
