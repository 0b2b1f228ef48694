// An open call, as the desk and the judge's page show it.
import { penaltyList } from "./penalties.js";
import { withoutKey } from "./signing/claims.js";
import { button, href } from "./widgets.js";

const { h, nameOf, say, sayAs, sayCounted } = Referee;

const timeOf = (ms) =>
  new Date(Number(ms)).toLocaleTimeString(Referee.language, {
    hour: "2-digit",
    minute: "2-digit",
    hourCycle: "h23",
  });

export const versus = ([a, b]) => say("{a} v {b}", { a, b });

/** Where a judge has to walk to. */
export const tableSign = ({ tournament }) =>
  tournament && h("span.table-sign", say("Table {table}", { table: tournament.table }));

export const roundOf = ({ tournament }, eventName) =>
  tournament && [eventName, say("Round {round}", { round: tournament.round })].filter(Boolean).join(" · ");

function headline(match, call) {
  const who = nameOf(match, call.seat);
  if (call.over_budget) return say("An action by {who} is too much for the referee to work out", { who });
  if (call.appeal) return say("{who} appeals to the organiser", { who });
  if (!call.declaration) return say("{who} calls a judge", { who });
  const { card, card_name: name } = call.declaration;
  return say("{who} disagrees about {name} ({card})", { who, name, card });
}

const words = (call) => call.message && h("bdi.words", call.message);

/** A link to the match, where the ruling form then answers this call. */
export const callCard = ({ match, call, penalties, event_name }) =>
  h(
    `a.call.${call.appeal ? "appeal" : ""}`,
    {
      href: href("judge", { match: match.match_id, call: call.seq }),
      "data-key": `${match.match_id} ${call.seq}`,
    },
    h(
      ".who",
      tableSign(match),
      h("b", headline(match, call), withoutKey(call)),
      h("time", timeOf(call.time_ms)),
    ),
    words(call),
    h("span.faint", [versus(match.names), roundOf(match, event_name)].filter(Boolean).join(" · ")),
    penaltyList(penalties),
  );

/** On the match's page. `begin(call, kind)` sets the ruling form to it, and `show(seq)` the table. */
export function callPanel({ match, call, penalties }, { begin, show, comparison, mayAnswer }) {
  const start = (label, kind, style = "small") =>
    button(label, () => begin(call, kind), style, `${kind ?? "answer"} ${call.seq}`);
  const given = penalties?.given.length ?? 0;
  const settling = call.declaration && [
    start(say("Uphold"), "UPHOLD", ""),
    start(sayAs("a declaration", "Reject"), "REJECT", ""),
    start(sayAs("a declaration", "Replace"), "REPLACE", ""),
  ];
  return h(
    `.call.${call.declaration ? "dispute" : call.appeal ? "appeal" : ""}`,
    { "data-call": call.seq },
    h(".who", h("b", headline(match, call), withoutKey(call)), h("time", timeOf(call.time_ms))),
    words(call),
    call.declaration && comparison(call.declaration),
    call.over_budget &&
      h(
        ".faint",
        h("", say("It was not carried out. Rewind, repair the position, or give a result (REF-16).")),
        h("", say("If a declaration is waiting, reject or replace it.")),
      ),
    call.without_key &&
      h(
        "span.faint",
        say(
          "Anyone with the player's link could have made this call. See the player and their device first.",
        ),
      ),
    call.about_refusal > 0 &&
      h(
        "span.faint",
        say("About their refusal {number}: see as them to read it.", { number: call.about_refusal }),
      ),
    !mayAnswer && h("span.faint", say("Only the organiser decides an appeal.")),
    h(
      ".row",
      settling || (mayAnswer && start(say("Answer this call"), undefined, "small.answer")),
      call.without_key && start(say("Free the seat…"), "FREE_SEAT"),
      call.about_seq > 0 &&
        button(say("Show record {seq}", { seq: call.about_seq }), () => show(call.about_seq), "small"),
      given > 0 &&
        h("span.tag.alarm", sayCounted("{count} penalty so far", "{count} penalties so far", given)),
    ),
  );
}
