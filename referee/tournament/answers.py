"""What anyone may read of a tournament. A request and a snapshot decide each answer."""

from referee.errors import BadInput
from referee.locales.wording import say
from referee.long_calls import long_loop
from referee.tournament import view
from referee.tournament.files import sheets
from referee.tournament.snapshot import Snapshot
from referee.tournament.standings import counted, order, ranking
from referee.v1 import tournament_service_pb2 as pb


def standings(snapshot: Snapshot, player_id: str, with_bracket: bool) -> pb.GetStandingsResponse:
    """Everybody's, or one player's with its working."""
    if player_id:
        lines = ranking.explained(snapshot.state, player_id, snapshot.workings)
    else:
        lines = order.in_words(snapshot.standings)
    response = pb.GetStandingsResponse(standings=lines)
    if with_bracket:
        response.making_cut.extend(snapshot.making_cut)
        response.bracket.extend(snapshot.bracket)
    return response


def players(snapshot: Snapshot, with_decks: bool) -> pb.ListPlayersResponse:
    """Decks are for those who may see them."""
    response = pb.ListPlayersResponse()
    for player in long_loop(snapshot.state.players.values()):
        shown = view.player(snapshot.state, player)
        shown.lost_by_leaving = player.id in snapshot.lost_by_leaving
        shown.deck = player.deck if with_decks else ""
        shown.out = player.id in snapshot.out
        response.players.append(shown)
    return response


def sheet(snapshot: Snapshot, kind: pb.SheetKind.ValueType, round_number: int) -> pb.ExportSheetResponse:
    match kind:
        case pb.SHEET_KIND_STANDINGS:
            return pb.ExportSheetResponse(csv=sheets.of_standings(snapshot.standings))
        case pb.SHEET_KIND_PAIRINGS:
            return pb.ExportSheetResponse(csv=sheets.by_table([snapshot.round(round_number)]))
        case pb.SHEET_KIND_PAIRINGS_BY_NAME:
            return pb.ExportSheetResponse(csv=sheets.by_name(snapshot.round(round_number)))
        case pb.SHEET_KIND_RESULTS:
            rounds = map(snapshot.round, range(1, counted.rounds(snapshot.state) + 1))
            csv = sheets.by_table(rounds, finished_only=True)
            return pb.ExportSheetResponse(csv=csv, notes=sheets.left_out(snapshot.state))
    raise BadInput(say("Say which kind of sheet: standings, pairings, pairings by name, or results."))
