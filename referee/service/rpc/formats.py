"""The calls about an event's settings, once it is known who may make them."""

from referee.aside import aside
from referee.errors import Refusal
from referee.service.logs.tournament_log import TournamentLog
from referee.service.logs.tournaments import Tournaments
from referee.tournament import editing, setting_paths
from referee.tournament.presets import PRESETS
from referee.tournament.standings.tiebreakers import TIEBREAKERS
from referee.v1 import tournament_service_pb2 as pb
from referee.v1.tournament_pb2 import SettingsEdit, TournamentCommand


def on_offer() -> pb.ListFormatsResponse:
    response = pb.ListFormatsResponse()
    for name, tiebreaker in TIEBREAKERS.items():
        response.tiebreakers.add(name=name, heading=str(tiebreaker.heading), meaning=str(tiebreaker.meaning))
    for name, preset in PRESETS.items():
        response.presets.add(name=name, title=str(preset.title), settings=preset.settings)
    return response


async def edit_settings(
    tournaments: Tournaments, log: TournamentLog, sender: TournamentCommand, given: SettingsEdit
) -> pb.EditSettingsResponse:
    edit = sender.edit_settings
    edit.reason = given.reason
    edit.fields.extend(dict.fromkeys(given.fields) or setting_paths.given(given.settings))
    # Nothing else that was sent goes into the log.
    setting_paths.copy(set(edit.fields) & set(setting_paths.ALL), given.settings, edit.settings)
    try:
        record = await tournaments.submit(log, sender)
    except Refusal as refusal:
        return pb.EditSettingsResponse(refused=refusal.as_data())
    changed = [path for event in record.events for path in event.settings_edited.fields]
    return pb.EditSettingsResponse(
        tournament=await log.summary(),
        changed=changed,
        notes=await aside(editing.notes, log.latest.state, changed),
    )
