"""A tournament as it is shown. Nothing here holds the seed, a token, a deck or its pins."""

import hashlib
from collections import Counter

from referee.errors import BadInput
from referee.locales.sentences import filled
from referee.locales.wording import say
from referee.long_calls import long_loop
from referee.text.typed import fold
from referee.tournament import editing, pins, rounds, series
from referee.tournament.entry import check_in, edits, reports
from referee.tournament.names import Directory
from referee.tournament.stages import plan
from referee.tournament.standings import counted, figures, ranking
from referee.tournament.state import Player, State, Table
from referee.v1 import tournament_service_pb2 as pb


def summary(state: State) -> pb.Tournament:
    winner = ranking.winner(state)
    shown = pb.Tournament(
        tournament_id=state.setup.tournament_id,
        settings=state.settings,
        stage=_stage(state),
        next_step=_next_step(state),
        round=len(state.rounds),
        round_title=title(state, len(state.rounds)) if state.rounds else "",
        players=len(state.players),
        active_players=len(state.active),
        open_tables=len(state.open_tables()),
        winner=winner and state.label(winner),
        won_by_lot=ranking.is_by_lot(state, winner),
        seed_hash=hashlib.sha256(state.setup.seed).hexdigest(),
        uses_library=pins.uses_library(state),
        has_decks=edits.has_decks(state),
        sign_up=state.sign_up if state.sign_up.link_number else None,
        absent=len(check_in.absent(state)) if check_in.is_open(state) else None,
    )
    if state.settings.signed:
        shown.lots.entries_closed, shown.lots.drawn = state.entries_closed, bool(state.drawn_seed)
        shown.lots.committed = sum(bool(who.words_hash) for who in state.players.values())
        shown.lots.opened = sum(bool(who.words) for who in state.players.values())
    if shown.next_step == pb.STEP_START_ROUND and (due := plan.due(state)):
        shown.next_stage = due.shown_as
    if state.deadline and not state.over:
        shown.deadline_ms, shown.deadline_passed = state.deadline
    shown.settings.cards = ""
    shown.settings.swiss_rounds = plan.rounds_before_cut(state)
    shown.plan = plan.words(state)
    shown.editable.extend(editing.editable(state))
    return shown


def player(state: State, who: Player) -> pb.TournamentPlayer:
    claim = who.holder.shown() if state.settings.signed else None
    return pb.TournamentPlayer(
        id=who.id,
        name=who.name,
        player=who.label,
        status=who.status,
        claim=claim,
        owes_words=who.owes_words,
        checked_in=who.checked_in,
        missed_check_in=check_in.has_missed(who.change),
    )


def directory(state: State) -> Directory[Player]:
    """Finds a player by id, by label, or by a name that only they have."""
    players = state.players.values()
    shared: dict[str, list[str]] = {}
    for who in players:
        shared.setdefault(fold(who.name), []).append(who.label)
    # A file that was exported before a namesake entered, or after one left, names them the other way.
    known = {f"{who.name} ({who.id})": who for who in players}
    return Directory(known | {key: who for who in players for key in (who.id, who.label)}, shared)


def round_of(state: State, number: int) -> pb.TournamentRound:
    if not 1 <= number <= len(state.rounds):
        raise BadInput(say("Round {round} has not started.", round=number))
    points = points_before(state, number)
    tables = state.rounds[number - 1]
    return pb.TournamentRound(
        round=number,
        title=title(state, number),
        cut=state.in_cut(number),
        takes_swaps=plan.stage_of(state, number).takes_swaps(number),
        deadline_ms=state.deadlines[number].time_ms if number in state.deadlines else 0,
        pairings=[pairing(state, table, points) for table in long_loop(tables) if table.a],
    )


def points_before(state: State, number: int) -> Counter[str]:
    return figures.points(counted.results(state, before_round=number))


def pairing(state: State, table: Table, points: Counter[str]) -> pb.Pairing:
    current = table.current
    is_series = series.is_series(state, table.round)
    return pb.Pairing(
        table=table.number,
        player_a=state.label(table.a),
        player_b=state.label(table.b) if table.b else None,
        id_a=table.a,
        id_b=table.b,
        points_a=points[table.a],
        points_b=points[table.b],
        result=table.result and filled(table.result),
        by_hand=table.by_hand,
        match_id=current.match_id if current else "",
        earlier_match_ids=[one.match_id for one in table.fixtures if one is not current],
        report=None if state.over else reports.standing_at(table),
        set_by=table.set_by,
        set_by_judge=table.set_by_judge,
        set_by_post=table.set_by_post,
        best_of=state.best_of(table.round) if is_series else 0,
        games=series.tally([one.result for one in table.counted if one.result]) if is_series else None,
        stopped=state.over and table.result is None,
        reopened=current.reopenings if current else 0,
    )


def title(state: State, number: int) -> str:
    return plan.stage_of(state, number).title(state, number)


def _stage(state: State) -> pb.Stage.ValueType:
    if state.over:
        return pb.STAGE_OVER
    return plan.stage_of(state, len(state.rounds)).shown_as if state.rounds else pb.STAGE_SIGN_UP


def _next_step(state: State) -> pb.Step.ValueType:
    if state.over:
        return pb.STEP_UNSPECIFIED
    if state.open_tables():
        return pb.STEP_AWAIT_RESULTS
    if rounds.rounds_remain(state):
        return pb.STEP_START_ROUND
    return pb.STEP_FINISH if state.rounds else pb.STEP_REGISTER
