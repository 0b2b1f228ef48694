// Which call a ruling answers. Only the judge changes that: calls come and go, and the choice stays as it was.
import { field, options, tick } from "./widgets.js";

const { h, fill, nameOf, say } = Referee;
const NO_CALL = "0";

export class Answering {
  #select = h("select", { name: "call", required: true });
  #keep = tick(say("Keep the call open: more rulings follow"), "keep");
  #warning = h("p.faint", say("This ruling leaves every call open."));
  // The open calls that this judge may answer, and all that ever were.
  #open = [];
  #seen = new Map();
  // Once a ruling is begun, what it answers is settled, even if that is nothing.
  #isBegun = false;
  // A record's number, NO_CALL, or empty if the judge has yet to say.
  #chosen;

  /** `seq` is the call that the judge came for, if any. */
  constructor(view, seq) {
    this.view = view;
    this.#chosen = /^\d{1,9}$/.test(seq) ? String(Number(seq)) : "";
    this.field = field(say("It answers"), this.#select);
    this.notes = h("", this.#keep, this.#warning);
    this.#select.addEventListener("input", () => this.choose(this.#select.value));
    this.#draw();
  }

  /** The chosen call, even if it has been answered since. */
  get call() {
    return this.#seen.get(this.#chosen);
  }

  /** For a Ruling. One that names no call would close the oldest, unless it is told to keep it open. */
  static fields({ call, keep }) {
    return { call_seq: Number(call), keep_call_open: call === NO_CALL || Boolean(keep) };
  }

  show(calls) {
    this.#open = calls;
    for (const call of calls) this.#seen.set(String(call.seq), call);
    this.#draw();
  }

  choose(seq) {
    this.#chosen = String(seq);
    this.#draw();
  }

  begin() {
    if (!this.#isBegun && !this.#open.length) this.#chosen ||= NO_CALL;
    this.#isBegun = true;
  }

  /** After a ruling, and the form's reset. */
  restart({ call_seq, keep_call_open }) {
    this.#isBegun = false;
    if (!keep_call_open) this.#open = this.#open.filter((call) => call.seq !== call_seq);
    this.choose(keep_call_open && call_seq ? call_seq : "");
  }

  #label(call) {
    const values = { who: nameOf(this.view, call.seat), seq: call.seq };
    if (call.over_budget) return say("The referee's call, record {seq}", { seq: call.seq });
    return call.appeal
      ? say("{who}'s appeal, record {seq}", values)
      : say("{who}'s call, record {seq}", values);
  }

  #draw() {
    const chosen = this.#chosen || (this.#open.length ? "" : NO_CALL);
    const choices = this.#open.map((call) => [String(call.seq), this.#label(call)]);
    const isNamed = Number(chosen) > 0;
    const isGone = isNamed && !choices.some(([seq]) => seq === chosen);
    // It stays chosen, so that the ruling is refused if another judge was quicker.
    if (isGone) choices.unshift([chosen, say("Already answered: record {seq}", { seq: chosen })]);
    if (!chosen) choices.unshift(["", say("Choose…")]);
    // Only when they change: a phone's open list would close.
    const all = [...choices, [NO_CALL, say("No call")]];
    if (this.drawn !== JSON.stringify(all)) fill(this.#select, options(all));
    this.drawn = JSON.stringify(all);
    this.#select.value = chosen;
    this.#select.classList.toggle("gone", isGone);
    this.#keep.hidden = !isNamed;
    this.#warning.hidden = !(chosen === NO_CALL && this.#open.length);
    this.onchange?.(chosen);
  }
}
