"""Matches with an action that goes over its budget, and with a loop."""

from random import Random

from corpus.making.decks import Format
from corpus.making.matches import PRECIOUS_MEMORIES
from corpus.making.sitting import Officials, seated

_GAINS = ", ".join(["gets +1/+0"] * 45)
# Of a character that is then rested.
EFFECTS = {
    "over-budget": f"When this is rested, repeat for each card in your deck: (this {_GAINS}).",
    "loop": "Every time this is rested, ready this, then rest this.",
}
_OPTIONS = {"shuffle": "false", "first": "a"}
_IDS = [f"COSTLY/01-{number:03}" for number in range(1, 16)]


async def play_costly(officials: Officials, effect: str, rng: Random) -> tuple[str, Format]:
    rows = [
        "series,number,name,kind,colour,cost,source,ap,dp,traits,effect",
        "COSTLY,01-001,Nap,event,red,0,1,,,,[Main/own]: Rest all your characters.",
        f'COSTLY,01-002,Restless,character,red,0,1,10,10,,"{effect}"',
        *(f"{card.replace('/', ',')},Extra {card[-2:]},character,red,0,1,10,10,," for card in _IDS[2:]),
    ]
    deck = "".join(f"1 {card}\n" for card in _IDS * 4)
    created = await officials.organiser.create_match(
        PRECIOUS_MEMORIES, ["Ann", "Bo"], decks=[deck, deck], options=_OPTIONS, cards="\n".join(rows)
    )
    async with seated(officials, created.match_id, [seat.token for seat in created.seats], rng) as match:
        a, b = match.seats
        opening = (a, "keep"), (b, "keep"), (a, "play 01-002"), (b, "pass"), (b, "pass")
        for seat, action in (*opening, (a, "play 01-001"), (b, "pass")):
            await match.act(seat, action)
        if match.view.open_calls:
            await match.rule("RESUME")
            await match.act(b, "pass")
            await match.rule("REPAIR", seat=1, card="01-002", sentences="Discard this.")
        await match.finish(10)
    return created.match_id, Format((), dict(_OPTIONS), {})
