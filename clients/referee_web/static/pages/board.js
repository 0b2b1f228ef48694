// The public pairings, standings and bracket, for a projector, a phone or a printer.
import { repeat } from "../api.js";
import { showBracket } from "../bracket.js";
import { roundClock } from "../round-clock.js";
import {
  deadlineOf,
  planOf,
  resultOf,
  scoreFor,
  seriesOf,
  stageOf,
  standingsGrid,
  stateOf,
} from "../standings.js";
import { fullLink, grid, href, panel, qrCode, refresh, tick } from "../widgets.js";

const { h, fill, say, sayAs } = Referee;
const PAGE_TURN_MS = 8000;
const NOT_PAIRED = say("The first round has not been paired yet.");
const TABLE = sayAs("of an event", "Table");
/** What the link's `show` can name. */
export const SHEETS = {
  names: say("Pairings by name"),
  tables: say("Pairings by table"),
  standings: say("Standings"),
  bracket: say("Bracket"),
};

/** Of a table that has no result. It is left blank on paper, to be written in. */
function progressOf(pairing, isOpen) {
  if (pairing.stopped) return say("Stopped by the organiser");
  const state = pairing.lobby ? sayAs("a table", "Not started") : stateOf(pairing);
  const watch = isOpen && pairing.match_id && !pairing.lobby;
  return h(
    "span.on-screen",
    watch ? h("a", { href: href("watch", { match: pairing.match_id }) }, state) : state,
  );
}

function endingFor(seat, { winner, double_loss, score }) {
  const isDraw = winner === "SEAT_UNSPECIFIED" && !double_loss;
  const word = winner === seat ? say("won") : isDraw ? say("drew") : say("lost");
  return h("span.table-ending", word, score && ` ${scoreFor(seat, score)}`);
}

/** By name, since that is what a player in the hall looks for. */
function byName({ pairings, isOpen }) {
  const sides = pairings.flatMap((pairing) => [
    [pairing.player_a, pairing.player_b, "SEAT_A", pairing],
    [pairing.player_b, pairing.player_a, "SEAT_B", pairing],
  ]);
  const row = ([player, opponent, seat, pairing]) => [
    h("bdi", player),
    opponent && h("b", pairing.table),
    h("bdi", opponent),
    !opponent ? say("Bye") : pairing.result ? endingFor(seat, pairing.result) : progressOf(pairing, isOpen),
  ];
  const { compare } = new Intl.Collator(Referee.language, { numeric: true });
  const sorted = sides.filter(([player]) => player).sort(([one], [other]) => compare(one, other));
  return grid([say("Player"), TABLE, say("Opponent"), say("Result")], sorted.map(row), NOT_PAIRED);
}

function byTable({ pairings, isOpen }) {
  const row = (pairing) => [
    h("b", pairing.table),
    h("bdi", pairing.player_a),
    h("bdi", pairing.player_b),
    h("bdi", resultOf(pairing) || [progressOf(pairing, isOpen), " ", seriesOf(pairing)]),
  ];
  return grid([TABLE, say("Seat A"), say("Seat B"), say("Result")], pairings.map(row), NOT_PAIRED);
}

/** A part is a row, or [start, count] for rows of the list as it was. */
const patched = (rows, parts) =>
  parts.flatMap((part) => (Array.isArray(part) ? rows.slice(part[0], part[0] + part[1]) : part));

export async function board({ main, params, api }) {
  const tournament_id = params.event ?? "";
  const [title, tabs, clock] = [h(""), h(".row.tabs"), roundClock(api.signal)];
  const bodies = { bracket: h(".bracket"), names: h(".by-name"), tables: h(".by-table"), standings: h("") };
  const panels = Object.entries(bodies).map(([name, body]) => [name, panel(SHEETS[name], body)]);
  const sheets = h(
    ".sheets",
    panels.map(([, element]) => element),
  );
  const turning = tick(say("Turn the pages"), "turning");
  let chosen = params.show;
  let tournament, heading;
  let [pairings, ranked, clockAge] = [[], { standings: [], bracket: [] }, 0];

  const choose = (name) => () => {
    chosen = name;
    history.replaceState(null, "", href("board", { event: tournament_id, ...(name && { show: name }) }));
    draw();
  };
  const draw = () => {
    const hasBracket = ranked.bracket.length > 0;
    const offered = Object.keys(SHEETS).filter((name) => name !== "bracket" || hasBracket);
    const only = offered.includes(chosen) ? chosen : "";
    const shown = only ? [only] : [hasBracket ? "bracket" : "names", "standings"];
    for (const [name, element] of panels) element.hidden = !shown.includes(name);
    sheets.dataset.shown = shown.join(" ");
    const tab = (name) =>
      h(
        "button.small",
        { "aria-pressed": String(name === only), "data-key": `show ${name}`, onclick: choose(name) },
        SHEETS[name] ?? say("Overview"),
      );
    refresh(tabs, [offered, only], () => ["", ...offered].map(tab));
    document.title = `${tournament.settings.name} · referee`;
    fill(
      title,
      h("p.kicker", h("bdi", tournament.settings.name)),
      h("h1", stageOf(tournament)),
      h("p.faint", planOf(tournament)),
      deadlineOf(tournament),
    );
    const tables = { pairings, isOpen: !tournament.settings.closed_to_spectators };
    const drawings = {
      bracket: (body) => showBracket(body, tournament, ranked),
      names: (body) => refresh(body, tables, byName),
      tables: (body) => refresh(body, tables, byTable),
      standings: (body) =>
        refresh(body, [ranked, tournament.winner], () => standingsGrid(api, tournament, ranked)),
    };
    for (const name of shown) drawings[name](bodies[name]);
  };
  const turnPage = () => {
    if (!turning.control.checked) return;
    const isAtEnd = scrollY + innerHeight >= document.documentElement.scrollHeight - 2;
    const step = 0.85 * (innerHeight - heading.offsetHeight);
    scrollTo({ top: isAtEnd ? 0 : scrollY + step, behavior: "smooth" });
  };
  const open = () => {
    heading = h(
      "header.heading",
      title,
      clock.element,
      qrCode(api, fullLink("board", { event: tournament_id })),
    );
    const printing = h("button.small", { onclick: () => print() }, say("Print"));
    fill(main, heading, h(".toolbar.on-screen", tabs, h(".row", turning, printing)), sheets);
  };
  const see = (edition) => {
    if ("age_ms" in edition) return void (clockAge = edition.age_ms);
    const { clocks, making_cut } = edition;
    const standings = patched(ranked.standings, edition.standings).map((line, at) => ({
      ...line,
      rank: at + 1,
    }));
    ranked = { standings, making_cut, bracket: patched(ranked.bracket, edition.bracket) };
    pairings = patched(pairings, edition.pairings);
    tournament = edition.tournament;
    clock.show(clocks && { match_left_ms: clocks.match_left_ms - clockAge });
    clockAge = 0;
    if (!heading) open();
    draw();
  };

  await Promise.all([
    api.stream("board", { tournament_id }, see),
    repeat(api.signal, PAGE_TURN_MS, turnPage),
  ]);
}
