// A tournament player's one link, which finds their match in every round.
import { Failure } from "../api.js";
import { Seat } from "../playing.js";
import { ifAnswered, Outbox, saveReceipts, storyButton } from "../receipts.js";
import { attending } from "../signing/attending.js";
import { claimNotice, fingerprint, mayMove } from "../signing/claims.js";
import { deviceKey } from "../signing/keys.js";
import { Place } from "../signing/place.js";
import { deadlineOf, hasLeft, stageOf, tableName } from "../standings.js";
import { ask, bundleButton, button, complaint, deckCheckLink, grid, href, refresh } from "../widgets.js";
import { entryButtons, entryTasks } from "./player-entry.js";
import { whereabouts } from "./whereabouts.js";

const { h, fill, popup, say, sayAs, sayParts } = Referee;

/** The player's matches in every round, since the page moves on from one to the next. */
async function matchesOf({ api, tournament_id, player_id, now }) {
  const matches = [];
  for (let round = 1; round <= now.tournament.round; round++) {
    for (const pairing of (await api.read("GetRound", { tournament_id, round })).round.pairings) {
      const viewer = { [pairing.id_a]: "VIEWER_A", [pairing.id_b]: "VIEWER_B" }[player_id];
      const ids = viewer ? [...pairing.earlier_match_ids, pairing.match_id].filter(Boolean) : [];
      matches.push(...ids.map((id) => ({ id, viewer, round, pairing })));
    }
  }
  return matches;
}

/** The page may have been closed when a match ended, so each result's receipt is asked for now. */
async function saveAllReceipts(place) {
  const gather = async () => {
    for (const { id, viewer } of await matchesOf(place)) {
      const seat = new Outbox(place.api, id, viewer);
      place.outbox.include(seat);
      await seat.keepResult();
    }
    await place.keepHead();
  };
  await ifAnswered(gather());
  saveReceipts(place.tournament_id, [place.outbox, ...place.outbox.included]);
}

async function showStories(place) {
  const row = ({ id, viewer, round, pairing }) => [
    round,
    h("bdi", viewer === "VIEWER_A" ? pairing.player_b : pairing.player_a),
    pairing.result || id !== pairing.match_id
      ? h(".row", storyButton(place.api, id, "small"))
      : say("Still on"),
  ];
  popup(
    say("My matches"),
    h("p.faint", say("A story is a match as you saw it, sealed by the referee.")),
    grid([sayAs("of an event", "Round"), say("Opponent"), ""], (await matchesOf(place)).map(row)),
  );
}

function drawBanner(own) {
  const { api, now, key } = own;
  const { tournament, place } = now;
  const { tournament_id, settings, stage } = tournament;
  const drop = () =>
    ask(
      say("Drop from the event?"),
      say("Drop out"),
      () => own.drop(),
      h("p", say("You won't be paired again. A match that is on still counts.")),
    );
  const [standing, next] = whereabouts(tournament, place);
  return [
    h(
      ".whereabouts",
      h("p.kicker", h("bdi", `${settings.name} · ${stageOf(tournament)}`)),
      h(
        "p",
        h("b", place.player.player),
        h("span.between", " · "),
        h("span.now", standing),
        " ",
        h("span.next", next),
      ),
      deadlineOf(tournament),
      key &&
        !place.pairing?.match_id &&
        h(
          "p.keys",
          h("span.own", sayParts("Your key: {key}", { key: fingerprint(key.fingerprint) })),
          own.standing === "held" &&
            h(
              "span",
              tournament.lots.drawn
                ? say("It holds your place: play on this device.")
                : say(
                    "It holds your place: play on this device. Keep this page open, and it adds your words to the lots.",
                  ),
            ),
        ),
    ),
    h(
      ".row",
      h("a.button", { href: href("board", { event: tournament_id }), target: "_blank" }, say("Standings")),
      entryButtons(own),
      tournament.uses_library && deckCheckLink(tournament_id),
      tournament.round > 0 && button(say("My matches"), () => showStories(own)),
      (tournament.round > 0 || key) &&
        button(say("All my receipts"), () => saveAllReceipts(own), stage === "STAGE_OVER" ? "primary" : ""),
      stage === "STAGE_OVER"
        ? bundleButton(api, tournament_id)
        : !hasLeft(place.player) && mayMove(own.standing) && button(sayAs("from an event", "Drop"), drop),
      !place.pairing?.match_id && button(say("Find a judge"), () => findJudge(own)),
    ),
  ];
}

/** A call belongs to a match. Without one, the player has to find a judge. */
const findJudge = ({ key, now }) =>
  popup(
    say("Find a judge"),
    h(
      "p",
      say(
        "This page can call a judge only in a match that is played here. Raise your hand, or go to a judge or the organiser, and show them this.",
      ),
    ),
    h("p", sayParts("{name}, id {id}", { name: h("b", now.place.player.player), id: now.place.player.id })),
    now.place.pairing && h("p", tableName(now.tournament.round, now.place.pairing.table)),
    key && h("p", sayParts("This device's key: {key}", { key: fingerprint(key.fingerprint) })),
  );

/** A match's clock runs behind an open dialog, which may hold something half typed. */
function tellDialogs() {
  for (const dialog of document.querySelectorAll("dialog")) {
    dialog.querySelector(".begun")?.remove();
    const told = h("p.notice.begun", { role: "alert" }, say("Your match has begun. Close this to play."));
    dialog.firstChild.after(told);
  }
}

export async function player({ main, api }) {
  const [banner, notice, table] = [h("section.panel.banner"), h(".stack"), h(".stack")];
  const tasks = h(".stack");
  const notices = h(".stack.player-notices", notice, tasks);
  let match_id = "";
  let sitting = "";
  let leaving = new AbortController();
  let seat, trouble;

  const first = api.token ? await api.read("GetTournament") : {};
  if (!first.place)
    throw new Failure({ message: say("This link has no player's token. Check that it was copied whole.") });
  const own = new Place(api, first.tournament.settings.signed ? await deviceKey() : null, first);

  const draw = () => {
    const { tournament, place } = own.now;
    const steady = { ...tournament, seq: 0, record_hash: "", lots: tournament.lots?.drawn, open_tables: 0 };
    refresh(banner, [steady, place, own.standing], () => drawBanner(own));
    refresh(tasks, [tournament.absent == null, tournament.stage, place, own.standing], () => entryTasks(own));
    const isOn = tournament.stage !== "STAGE_OVER";
    if (seat) seat.isEventOn = isOn;
    // A match that is on tells of the claim itself.
    const isTold = isOn ? !(match_id && !place.pairing.result) : own.standing === "played";
    const take = () => own.take().finally(attend);
    const callJudge = () => (seat ? seat.callJudge(own.standing) : findJudge(own));
    refresh(notice, [isTold, own.standing, own.claim, trouble?.message], () => [
      isTold && claimNotice(own, "place", { take, callJudge }),
      trouble && complaint(trouble),
    ]);
  };

  const sit = () => {
    const { pairing, seat: side } = own.now.place;
    // A match that is reopened needs a new stream, and a paper table has none.
    const due = pairing?.match_id ? `${pairing.match_id} ${pairing.reopened}` : "";
    if (due === sitting) return;
    sitting = due;
    match_id = pairing?.match_id ?? "";
    seat = null;
    leaving.abort();
    leaving = new AbortController();
    fill(table);
    // The seat's screen takes the banner and the notices in, once it is drawn.
    fill(main, banner, notices, table);
    if (!match_id) return;
    if (!pairing.result) tellDialogs();
    own.outbox.include(new Outbox(api, match_id, side.replace("SEAT", "VIEWER")));
    const seated = api.until(leaving.signal);
    const onseat = (one) => {
      seat = one;
      draw();
    };
    Seat.play(table, seated, match_id, { onseat, event: { banner, notices } }).catch(
      (error) => seated.signal.aborted || fill(main, banner, notices, complaint(error)),
    );
  };

  const show = () => {
    sit();
    draw();
  };
  const attend = attending(
    api.signal,
    () => own.attend(),
    (failure) => {
      trouble = failure;
      show();
    },
  );

  fill(main, banner, notices);
  for (const [method, request] of own.outbox.unanswered) ifAnswered(own.outbox.send(method, request));
  await api.stream("WatchTournament", { skip_counts: true }, (now) => {
    own.see(now);
    show();
    attend();
  });
}
