import { Api } from "../api.js";
import { Seat } from "../playing.js";

/** The link may be to a match of an event. The referee says no to the question if it is not. */
async function followEvent(seat, api) {
  const request = { tournament_id: seat.live.opening.signing?.tournament_id, skip_counts: true };
  const see = ({ tournament }) => (seat.isEventOn = tournament.stage !== "STAGE_OVER");
  seat.isEventOn = true;
  await api.stream("WatchTournament", request, see).catch(() => (seat.isEventOn = false));
}

export function seat({ main, params, api }) {
  return Seat.play(main, api, params.match ?? "", {
    botApi: params.bot && new Api(params.bot, api.signal),
    onseat: (one) => one.ended.then(() => followEvent(one, api)),
  });
}
