"""Imports invented cards from their Japanese text, and keeps loading them into the referees' library."""

import json
import time

import grpc

from chaos.hall import PATIENCE_SECONDS, Hall
from chaos.testimony import Load
from corpus.making import printed
from referee.games.precious_memories.importing import finishing, from_json, judging, merging
from referee.games.precious_memories.importing.findings import Findings
from referee_client import RefereeError
from referee_client.connection import new_request_id

GAME = "precious-memories"
DECK = printed.DECK
_ACTIONS_BETWEEN_LOADS = 8_000


def edition(number: int) -> tuple[str, bytes]:
    """A card that only this edition has, and the set. The others' AP changes too, under the matches' feet."""
    cards = [{**card, "ap": str(int(card["ap"]) + number % 2 * 10)} for card in printed.records()]
    new = {**cards[-2], "number": f"02-{number + 1:03}", "name": f"新入部員{number}"}
    findings = Findings()
    records = list(from_json.records(json.dumps([*cards, new]), "cards.json", findings))
    drafts = merging.merge([records], [], findings)
    judged = {text: judging.judge(text) for text in map(judging.Text.of, drafts)}
    return f"{new['setAbbr']}/{new['number']}", finishing.write(finishing.finish(drafts, judged, findings))


async def keep_loading(hall: Hall) -> None:
    while not hall.is_closing:
        if hall.referees.old:
            await hall.reach(hall.accepted + 100)
        else:
            await _load(hall)
            await hall.reach(hall.accepted + _ACTIONS_BETWEEN_LOADS)


async def _load(hall: Hall) -> None:
    (new_card, card_set), request_id = edition(len(hall.loads)), new_request_id()
    # The SDK gives up after a few uploads, and leaves the rest to its caller.
    give_up_at = time.monotonic() + PATIENCE_SECONDS
    while True:
        try:
            answer = await hall.organiser().library.load(card_set, request_id=request_id)
        except RefereeError as error:
            if error.code != grpc.StatusCode.UNAVAILABLE or time.monotonic() > give_up_at:
                raise
        else:
            hall.loads.append(Load(new_card, answer.change))
            return
