"""Precious Memories without a server: speed, the size of prompts, the bot, and a soak on random decks.

Run it with `python benchmarks/precious_memories.py [SOAK_MATCHES]`.
"""

import statistics
import sys
import time
from collections.abc import Iterator, Sequence
from random import Random

from referee.games.precious_memories.cards.pool import Pool
from referee.games.precious_memories.cards.sets import built_in
from referee.games.precious_memories.game import PreciousMemories
from referee.games.precious_memories.messages import MAIN, Action, Effect, Event
from referee.games.precious_memories.state import Character, State
from referee.games.seats import SEATS, A, B, Seat, eyes_of
from referee.match.setups import prepare_setup
from referee.v1.match_pb2 import View
from referee.v1.match_service_pb2 import CreateMatchRequest
from referee_client.bots import precious_memories
from referee_client.bots.playing import Bot, random_bot

GAME = PreciousMemories()
FIRST_DECK, SECOND_DECK = GAME.starter_decks().values()


def start(decks: tuple[str, str], rng: Random) -> State:
    players = [CreateMatchRequest.Player(name="bot", deck=deck) for deck in decks]
    return GAME.start(prepare_setup(CreateMatchRequest(game=GAME.id, players=players), "", rng.randbytes(32)))


def play(
    state: State, bots: Sequence[Bot], rng: Random
) -> Iterator[tuple[State, Seat, Action, Sequence[Event]]]:
    """Each action of a match, with the state before it."""
    state = GAME.evolve(state, GAME.opening(state))
    while GAME.result(state) is None:
        seat = GAME.waiting_for(state)[0]
        seen = GAME.view(state, eyes_of(seat))
        view = View(viewer=eyes_of(seat), precious_memories=seen, prompt=GAME.prompt(state, seat))
        action = bots[seat - 1](view, rng).precious_memories
        events = GAME.decide(state, seat, action)
        yield state, seat, action, events
        state = GAME.evolve(state, events)


def final(state: State, bots: Sequence[Bot], rng: Random) -> State:
    *_, (before, _, _, events) = play(state, bots, rng)
    return GAME.evolve(before, events)


def speed(matches: int) -> None:
    actors, servers = [], []
    for seed in range(matches):
        rng = Random(seed)
        for state, seat, action, _ in play(
            start((FIRST_DECK, SECOND_DECK), rng), [precious_memories.choose] * 2, rng
        ):
            began = time.thread_time()
            events = GAME.decide(state, seat, action)
            after = GAME.evolve(state, events)
            GAME.view(after, eyes_of(seat))
            for waiting in GAME.waiting_for(after):
                GAME.prompt(after, waiting)
            actors.append(time.thread_time() - began)
            GAME.view(after, eyes_of(B if seat == A else A))
            for event in events:
                for viewer in SEATS:
                    GAME.show(event, eyes_of(viewer))
            servers.append(time.thread_time() - began)
    for name, times in (
        ("decide, evolve, one view, the prompt", actors),
        ("with both seats' views and events", servers),
    ):
        median, p99 = statistics.median(times) * 1e6, statistics.quantiles(times, n=100)[-1] * 1e6
        print(f"{name}: median {median:.0f} µs, p99 {p99:.0f} µs, over {len(times):,} actions")


def large_hand() -> None:
    """20 different characters in hand, a full main area, and 6 face-up points to pay with."""
    rng = Random(1)
    moments = play(start((FIRST_DECK, SECOND_DECK), rng), [random_bot] * 2, rng)
    state = next(state for state, *_ in moments if state.turn).copy()
    side = state.side(state.active)
    state.cards = Pool(built_in())
    cards = [card.id for card in built_in().values() if card.fights]
    side.hand, side.points = tuple(cards[:20]), tuple((card, False) for card in cards[20:26])
    side.field = tuple(Character(card, serial, MAIN) for serial, card in enumerate(cards[26:31], 1))
    state.board = None
    GAME.prompt(state, state.active)
    state.board = None
    began = time.thread_time()
    legal = GAME.prompt(state, state.active).legal
    print(
        f"a 20-card hand: {len(legal)} legal actions, listed in {(time.thread_time() - began) * 1e6:.0f} µs"
    )


def bot_against_random(matches: int) -> None:
    wins = 0
    for seed in range(matches):
        rng = Random(seed)
        decks = (FIRST_DECK, SECOND_DECK) if seed // 2 % 2 else (SECOND_DECK, FIRST_DECK)
        bots: list[Bot] = [random_bot, random_bot]
        bots[seed % 2] = precious_memories.choose
        result = GAME.result(final(start(decks, rng), bots, rng))
        wins += result is not None and result.winner == SEATS[seed % 2]
    print(f"the bot won {wins} of {matches} matches against the random one")


def random_deck(rng: Random) -> str:
    playable = [card.id for card in built_in().values() if card.unsupported is None]
    return "".join(f"1 {card}\n" for card in rng.sample(playable * 4, 60))


def cards_of(state: State, seat: Seat) -> list[str]:
    side, flow = state.side(seat), state.flow
    cards = [
        *side.deck,
        *side.hand,
        *side.discard,
        *side.ex_deck,
        *side.removed,
        *(one.card for one in side.field),
    ]
    cards += [card for card, _ in side.points]
    hosts = [host for either in state.sides for host in either.field]
    cards += [support for host in hosts for support, owner in host.attached if owner == seat]
    played = [one for one in (*flow.stack, flow.resolving) if one.kind == Effect.KIND_PLAY]
    return sorted(cards + [one.source.card for one in played if one.seat == seat])


def soak(matches: int) -> None:
    actions = 0
    for seed in range(matches):
        rng = Random(seed)
        first = start((random_deck(rng), random_deck(rng)), rng)
        replayed = GAME.evolve(first, GAME.opening(first))
        for state, _, _, events in play(first, [random_bot] * 2, rng):
            if state != replayed:
                sys.exit(f"match {seed} does not replay to the same state")
            replayed = GAME.evolve(
                replayed, [Event.FromString(event.SerializeToString()) for event in events]
            )
            if any(cards_of(replayed, seat) != sorted(first.side(seat).deck) for seat in SEATS):
                sys.exit(f"match {seed} lost or gained a card")
            actions += 1
        if GAME.result(replayed) is None:
            sys.exit(f"the replay of match {seed} does not end")
    print(
        f"{matches:,} random matches on random decks ({actions:,} actions) ended, kept 60 cards and replayed"
    )


if __name__ == "__main__":
    speed(40)
    large_hand()
    bot_against_random(200)
    soak(int(sys.argv[1]) if sys.argv[1:] else 2000)
