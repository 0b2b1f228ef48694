"""A tournament's state, and how events change it. Bookkeeping only: old logs depend on it for ever."""

import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from copy import deepcopy
from dataclasses import dataclass, field, replace
from itertools import chain
from typing import NamedTuple, TypeVar

from referee.errors import BadInput
from referee.games.seats import NOBODY, Seat
from referee.locales.wording import say
from referee.log.holders import Holder
from referee.text.typed import quoted
from referee.tournament import labels, lots, results, setting_paths, versions
from referee.tournament.tables import Fixture, Table
from referee.v1 import tournament_pb2 as pb
from referee.v1.entry_pb2 import SignUpTerms
from referee.v1.staff_pb2 import StaffMember

__all__ = ["ACTIVE", "DISQUALIFIED", "DROPPED", "Player", "State", "Table", "evolve", "with_pins"]

_T = TypeVar("_T")

ACTIVE = pb.PLAYER_STATUS_ACTIVE
DROPPED = pb.PLAYER_STATUS_DROPPED
DISQUALIFIED = pb.PLAYER_STATUS_DISQUALIFIED


class Player(NamedTuple):
    id: str
    name: str
    deck: str
    # From 1, in the order of registration.
    number: int
    # What pairings and standings call them: no two players' are alike.
    label: str = ""
    # Full ids, where they are pinned: the deck, and what else their matches define.
    cards: tuple[str, ...] = ()
    extra_cards: tuple[str, ...] = ()
    status: pb.PlayerStatus.ValueType = ACTIVE
    # What gave them that status.
    change: pb.StatusChange = pb.StatusChange()
    tokens_replaced: int = 0
    # Of the record that gave them their token.
    badge: str = ""
    application_id: str = ""
    deck_changes: int = 0
    checked_in: bool = False
    # In a signed event: their key, and their words for the lots.
    holder: Holder = Holder()
    words_hash: str = ""
    words: str = ""

    @property
    def owes_words(self) -> bool:
        return bool(self.words_hash) and not self.words


class Deadline(NamedTuple):
    time_ms: int
    has_passed: bool = False


@dataclass(frozen=True)
class State:
    setup: pb.TournamentSetup = field(default_factory=pb.TournamentSetup)
    players: Mapping[str, Player] = field(default_factory=dict)
    rounds: tuple[tuple[Table, ...], ...] = ()
    # How many rounds come before elimination, as the latest round was told: 0 until the first.
    swiss_rounds: int = 0
    seeds: tuple[str, ...] = ()
    over: bool = False
    sign_up: SignUpTerms = field(default_factory=SignUpTerms)
    # To the players themselves.
    decks_closed: bool = False
    has_check_in: bool = False
    reports_made: int = 0
    # Of every pinned card, by id.
    definitions: Mapping[str, bytes] = field(default_factory=dict)
    # In a signed event. The seed is empty until the lots are drawn.
    entries_closed: bool = False
    drawn_seed: bytes = b""
    # The rounds that were taken back, if they had matches; and how many matches there have been.
    undone: tuple[tuple[Table, ...], ...] = ()
    match_count: int = 0
    # `swiss_rounds` and `seeds` as they were before each round.
    before_rounds: tuple[tuple[int, tuple[str, ...]], ...] = ()
    staff: tuple[StaffMember, ...] = ()
    # In a league, by round.
    deadlines: Mapping[int, Deadline] = field(default_factory=dict)
    # Of its first record, and of the one that gave its sign-up link.
    badge: str = ""
    link_badge: str = ""
    # These follow from the rest, and keep an event's cost from growing with the field. For each of `rounds`
    # and of `undone`, the number of each match's table.
    seating: tuple[Mapping[str, int], ...] = ()
    undone_seating: tuple[Mapping[str, int], ...] = ()
    meanings: labels.Meanings = field(default_factory=dict)

    @property
    def abandoned(self) -> tuple[Table, ...]:
        """The tables of rounds that were taken back, if they had matches."""
        return tuple(table for table in chain(*self.undone) if table.fixtures)

    @property
    def deadline(self) -> Deadline | None:
        """The latest round's."""
        return self.deadlines.get(len(self.rounds))

    @property
    def lots_seed(self) -> bytes:
        return self.drawn_seed or self.setup.seed

    @property
    def logs_looks(self) -> bool:
        return self.version not in versions.WITHOUT_SIGNED_PLAY

    @property
    def awaits_words(self) -> bool:
        return self.entries_closed and not self.drawn_seed

    @property
    def version(self) -> int:
        return self.setup.rules_version or 1

    @property
    def settings(self) -> pb.TournamentSettings:
        return self.setup.settings

    @property
    def active(self) -> list[str]:
        return [player.id for player in self.players.values() if player.status == ACTIVE]

    def tables(self) -> Iterator[Table]:
        return (table for tables in self.rounds for table in tables)

    def open_tables(self) -> list[Table]:
        return [table for table in self.tables() if table.result is None]

    def table(self, round_number: int, number: int) -> Table | None:
        if 1 <= round_number <= len(self.rounds) and 1 <= number <= len(self.rounds[round_number - 1]):
            return self.rounds[round_number - 1][number - 1]
        return None

    def fixtures(self) -> Iterator[tuple[Table, Fixture]]:
        """Every match there has been, in a bundle's order."""
        return ((table, one) for table in (*self.tables(), *self.abandoned) for one in table.fixtures)

    def match(self, match_id: str, likely: pb.MatchReport | None = None) -> tuple[Table, Fixture]:
        """`likely` spares the search. Raises BadInput."""
        table = self.table(likely.round, likely.table) if likely else None
        if table and (fixture := table.fixture(match_id)):
            return table, fixture
        for rounds, seating in ((self.rounds, self.seating), (self.undone, self.undone_seating)):
            if (at := _round_with(match_id, seating)) is not None:
                table = rounds[at][seating[at][match_id] - 1]
                if fixture := table.fixture(match_id):
                    return table, fixture
        raise BadInput(say("match {match_id} is at none of this event's tables", match_id=match_id))

    def stands(self, table: Table) -> bool:
        """It is not of a round that was taken back."""
        now = self.table(table.round, table.number)
        return now is not None and all(now.fixture(one.match_id) for one in table.fixtures[:1])

    def best_of(self, round_number: int) -> int:
        """0 if the settings don't say."""
        return (self.in_cut(round_number) and self.settings.cut_best_of) or self.settings.best_of

    def in_cut(self, round_number: int) -> bool:
        return bool(self.seeds) and round_number > self.swiss_rounds

    def player(self, player_id: str) -> Player:
        if player_id not in self.players:
            raise BadInput(say("There is no player with the id {player_id}.", player_id=quoted(player_id)))
        return self.players[player_id]

    def label(self, player_id: str) -> str:
        return self.players[player_id].label


def evolve(state: State, events: Iterable[pb.TournamentEvent]) -> State:
    for event in events:
        state = _after_entry(state, event) or _after(state, event)
    return state


def with_pins(state: State, registration: pb.Registration) -> State:
    """After a registration's event, which doesn't repeat its command's pins."""
    if not registration.HasField("pins"):
        return state
    players, stock, extra = dict(state.players), registration.pins.stock, tuple(registration.pins.extra_cards)
    for entrant, deck in zip(registration.entrants, stock.decks, strict=True):
        cards = tuple(map(sys.intern, deck.cards))
        players[entrant.id] = players[entrant.id]._replace(cards=cards, extra_cards=extra)
    definitions = {card.id: card.definition for card in stock.cards}
    return replace(state, players=players, definitions={**state.definitions, **definitions})


def with_edited_pins(state: State, edit: pb.PlayerEdit, events: Iterable[pb.TournamentEvent]) -> State:
    if edit.HasField("pins") and any(event.player_edited.deck for event in events):
        return with_pins(state, pb.Registration(entrants=[pb.Entrant(id=edit.player_id)], pins=edit.pins))
    return state


def _after_entry(state: State, event: pb.TournamentEvent) -> State | None:
    """None for an event that is not of `entry`."""
    match event.WhichOneof("kind"):
        case "player_edited":
            edit = event.player_edited
            who = state.players[edit.player_id]
            changes = who.deck_changes + bool(edit.deck)
            who = who._replace(name=edit.name or who.name, deck=edit.deck or who.deck, deck_changes=changes)
            # A name can make or end a namesake.
            return _with_named(state, [who]) if edit.name else _with_player(state, who)
        case "sign_up_set":
            terms = event.sign_up_set
            is_closed = not terms.open and (state.sign_up.open or state.decks_closed)
            return replace(state, sign_up=terms, decks_closed=is_closed)
        case "check_in_set":
            return replace(state, has_check_in=event.check_in_set)
        case "checked_in":
            return _with_player(state, state.players[event.checked_in.player_id]._replace(checked_in=True))
        case "result_reported":
            report = event.result_reported
            table = state.rounds[report.round - 1][report.table - 1]
            state = replace(state, reports_made=report.number)
            return _with_table(state, table._replace(reports=(*table.reports, report)))
        case "report_disputed":
            report = deepcopy(event.report_disputed)
            report.disputed = True
            table = state.rounds[report.round - 1][report.table - 1]
            return _with_table(state, table._replace(reports=(*table.reports[:-1], report)))
        case "report_confirmed":
            return state
    return None


def _with_sign_up_closed(state: State) -> State:
    terms = deepcopy(state.sign_up)
    terms.open = False
    return replace(state, sign_up=terms, decks_closed=True)


def _after(state: State, event: pb.TournamentEvent) -> State:
    match event.WhichOneof("kind"):
        case "began":
            return State(event.began)
        case "opened":
            return State(event.opened)
        case "settings_edited":
            setup = deepcopy(state.setup)
            setting_paths.copy(event.settings_edited.fields, event.settings_edited.settings, setup.settings)
            return replace(state, setup=setup)
        case "registered":
            return _registered(state, event.registered.entrants)
        case "status_changed":
            change = event.status_changed
            player = state.players[change.player_id]
            # Whoever is readmitted after check-in began is wanted in the round.
            is_in = player.checked_in or (state.has_check_in and change.status == ACTIVE)
            return _with_player(state, player._replace(status=change.status, change=change, checked_in=is_in))
        case "token_replaced":
            player = state.players[event.token_replaced]
            return _with_player(state, player._replace(tokens_replaced=player.tokens_replaced + 1))
        case "round_started":
            return _round_started(state if state.rounds else _with_sign_up_closed(state), event.round_started)
        case "reported":
            table, fixture = state.match(event.reported.match_id, event.reported)
            return _with_fixture(state, table, fixture.after_report(event.reported))
        case "ordered":
            table, fixture = state.match(event.ordered.match_id)
            return _with_fixture(state, table, fixture.after_order(event.ordered))
        case "settled":
            settled = event.settled
            return _with_table(
                state, state.rounds[settled.round - 1][settled.table - 1].after_settling(settled)
            )
        case "replayed":
            again = event.replayed
            table = _with_match(
                state, state.rounds[again.round - 1][again.table - 1], again.match_id, again.chooser
            )
            at = table.round - 1
            seating = _changed(state.seating, at, {**state.seating[at], again.match_id: table.number})
            return replace(_with_table(state, table), match_count=state.match_count + 1, seating=seating)
        case "round_undone":
            return _round_undone(state)
        case "finished":
            return replace(state, over=True)
        case "claimed":
            player = state.players[event.claimed.player_id]
            holder = player.holder.claimed(event.claimed.public_key)
            return _with_holder(state, player, holder, event.claimed.words_hash)
        case "place_freed":
            player = state.players[event.place_freed.player_id]
            return _with_holder(state, player, player.holder.freed_for(event.place_freed.fingerprint), "")
        case "entries_closed":
            return replace(_with_sign_up_closed(state), entries_closed=True)
        case "words_opened":
            player = state.players[event.words_opened.player_id]
            return _with_player(state, player._replace(words=event.words_opened.words))
        case "lots_drawn":
            words = (bytes.fromhex(player.words) for player in state.players.values())
            return replace(state, drawn_seed=lots.mixed(state.setup.seed, words))
        case "appointed":
            return replace(state, staff=(*state.staff, event.appointed))
        case "revoked":
            return replace(state, staff=tuple(one for one in state.staff if one != event.revoked))
        case "deadline_moved":
            return _with_deadline(
                state, event.deadline_moved.round, Deadline(event.deadline_moved.deadline_ms)
            )
        case "deadline_passed":
            return _deadline_passed(state, event.deadline_passed)
        case "looked" | "warned":
            return state
    raise ValueError("an event of a kind that this version does not know")


def _registered(state: State, entrants: Iterable[pb.Entrant]) -> State:
    new = (
        Player(one.id, one.name, one.deck, number, application_id=one.application_id)
        for number, one in enumerate(entrants, len(state.players) + 1)
    )
    return _with_named(state, new)


def _with_named(state: State, named: Iterable[Player]) -> State:
    bye_words = versions.UNPINNED_BYE_WORDS if state.version in versions.UNPINNED else state.setup.bye_words
    players, meanings = labels.with_named(state.players, state.meanings, named, set(bye_words))
    return replace(state, players=players, meanings=meanings)


def _round_started(state: State, started: pb.TournamentEvent.RoundStarted) -> State:
    tables, bye = [], results.bye(started.bye_wins)
    if started.deadline_ms:
        state = _with_deadline(state, started.round, Deadline(started.deadline_ms))
    for number, paired in enumerate(started.tables, 1):
        table = Table(
            started.round, number, paired.player_a, paired.player_b, (), None if paired.player_b else bye
        )
        tables.append(_with_match(state, table, paired.match_id) if paired.match_id else table)
    return replace(
        state,
        rounds=(*state.rounds, tuple(tables)),
        seating=(*state.seating, {one.match_id: table.number for table in tables for one in table.fixtures}),
        swiss_rounds=started.swiss_rounds,
        seeds=tuple(started.seeds) or state.seeds,
        match_count=state.match_count + sum(len(table.fixtures) for table in tables),
        before_rounds=(*state.before_rounds, (state.swiss_rounds, state.seeds)),
    )


def _round_undone(state: State) -> State:
    swiss_rounds, seeds = state.before_rounds[-1]
    if seating := state.seating[-1]:
        undone = (*state.undone, state.rounds[-1])
        state = replace(state, undone=undone, undone_seating=(*state.undone_seating, seating))
    return replace(
        state,
        rounds=state.rounds[:-1],
        seating=state.seating[:-1],
        swiss_rounds=swiss_rounds,
        seeds=seeds,
        before_rounds=state.before_rounds[:-1],
        deadlines={number: one for number, one in state.deadlines.items() if number < len(state.rounds)},
    )


def _with_match(state: State, table: Table, match_id: str, chooser: Seat = NOBODY) -> Table:
    unheard = pb.MatchReport(round=table.round, table=table.number, match_id=match_id)
    players = state.players[table.a], state.players[table.b]
    fixture = Fixture(
        unheard, players, state.settings.time_control, state.settings.closed_to_spectators, chooser
    )
    if (deadline := state.deadlines.get(table.round)) and not deadline.has_passed:
        fixture = fixture._replace(waits_for_both=True)
    return table._replace(fixtures=(*table.fixtures, fixture))


def _with_deadline(state: State, round_number: int, deadline: Deadline) -> State:
    return replace(state, deadlines={**state.deadlines, round_number: deadline})


def _deadline_passed(state: State, round_number: int) -> State:
    for table in state.rounds[round_number - 1]:
        if (on := table.current) and on.result is None and on.waits_for_both:
            due = on._replace(deadlines=(*on.deadlines, len(on.orders)))
            state = _with_table(state, table.with_fixture(due))
    return _with_deadline(state, round_number, state.deadlines[round_number]._replace(has_passed=True))


def _with_holder(state: State, player: Player, holder: Holder, words_hash: str) -> State:
    """Once entries have closed, a commitment to words can be neither made nor withdrawn."""
    words_hash = player.words_hash if state.entries_closed else words_hash
    return _with_player(state, player._replace(holder=holder, words_hash=words_hash))


def _with_player(state: State, player: Player) -> State:
    return _replaced(state, players={**state.players, player.id: player})


def _with_fixture(state: State, table: Table, fixture: Fixture) -> State:
    """The table may be of a round that was taken back."""
    table = table.with_fixture(fixture)
    at = None if state.stands(table) else _round_with(fixture.match_id, state.undone_seating)
    if at is None:
        return _with_table(state, table)
    tables = _changed(state.undone[at], table.number - 1, table)
    return _replaced(state, undone=_changed(state.undone, at, tables))


def _with_table(state: State, table: Table) -> State:
    tables = _changed(state.rounds[table.round - 1], table.number - 1, table)
    return _replaced(state, rounds=_changed(state.rounds, table.round - 1, tables))


def _replaced(state: State, **changes: object) -> State:
    """As `replace`, which would take most of the time of a record with thousands of events."""
    changed = object.__new__(State)
    vars(changed).update(vars(state), **changes)
    return changed


def _round_with(match_id: str, seating: Sequence[Mapping[str, int]]) -> int | None:
    return next((at for at in reversed(range(len(seating))) if match_id in seating[at]), None)


def _changed(things: tuple[_T, ...], at: int, new: _T) -> tuple[_T, ...]:
    changed = list(things)
    changed[at] = new
    return tuple(changed)
