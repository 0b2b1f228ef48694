// One seat at one match: the question, the answer, and what the referee made of it.
import { Failure } from "./api.js";
import { LiveMatch, loadControls } from "./live.js";
import { ifAnswered, Outbox, saveReceipts } from "./receipts.js";
import { Screen } from "./screen.js";
import { Answering } from "./seat/answering.js";
import { Awake } from "./seat/awake.js";
import * as bar from "./seat/bar.js";
import { askForJudge } from "./seat/calling.js";
import { listedControls } from "./seat/controls.js";
import { PRACTICE_PREFIX } from "./served.js";
import { attending } from "./signing/attending.js";
import { claimNotice, mayMove, plea } from "./signing/claims.js";
import { deviceKey } from "./signing/keys.js";
import { SignedSeat, UnsignedSeat } from "./signing/seat.js";
import { ask, button, complaint, evidenceButton, refresh } from "./widgets.js";

const { h, fill, say } = Referee;

export class Seat {
  #view;
  #outbox;
  // An UnsignedSeat or a SignedSeat.
  #requests;
  #answering;
  #attend;
  #awake;
  // What went wrong with something that the page did by itself.
  #trouble;
  // The latest result whose receipt is kept.
  #keptResult;
  #isEventOn = false;
  #onend;
  #screen;
  #tools = h(".row.tools");
  #notice = h(".stack");
  #decision = h(".decision");
  #bar = h(".bar", { role: "group", "aria-label": say("Your decision"), tabindex: -1 });
  /** Resolves once the match has a result. */
  ended = new Promise((resolve) => (this.#onend = resolve));

  /**
   * Fills `host`, and runs until the page is left. With `botApi`, a bot plays the other seat meanwhile.
   * `onseat` gets the Seat. An `event` is {banner, notices}: its page's elements, for the menu and for the bar.
   */
  static async play(host, api, match_id, { botApi, onseat, event } = {}) {
    fill(host, h(".seating", bar.working(say("Opening your match…"))));
    const live = await LiveMatch.open(api, match_id);
    const own = await loadControls(live.game.id);
    const key = live.opening.signing && (await deviceKey());
    api.signal.throwIfAborted();
    const game = { controls: listedControls, hasNoPass: !own.controls, ...own };
    const seat = new Seat(live, game, key, botApi, event);
    fill(host, live.element);
    onseat?.(seat);
    await new Promise((resolve, reject) => {
      seat.fail = reject;
      live.follow((view) => seat.#onView(view)).then(resolve, reject);
    });
  }

  /**
   * `game` is its controls.js: `controls(view, hands)`, as seat/answering.js describes, and `hasNoPass` if nobody ever
   * passes in it. For signed play it has `spell(action)` if its controls send any action without a notation,
   * `isSimultaneous` if both seats always choose at once, and `inWords(notation)` to name a sealed choice.
   */
  constructor(live, game, key, botApi, event) {
    Object.assign(this, { live, game, key, botApi, event, api: live.api, match_id: live.opening.match_id });
    fill(this.#bar, event?.notices, this.#notice, this.#decision);
    this.#screen = new Screen(live, { tools: this.#tools, more: event?.banner, bar: this.#bar });
    this.#awake = new Awake(live.api.signal);
    live.ownFingerprint = key?.fingerprint;
    live.viewer.touch = (spot) => this.#mayMove && this.#answering.touch(spot);
    live.onshow = () => this.#drawBar();
    live.status.ondismiss = () => live.viewer.show();
    if (!event) return;
    // The bar repeats the banner after the end.
    const changes = new MutationObserver(() => this.#view?.result && this.#drawBar());
    changes.observe(event.banner, { childList: true });
    live.api.signal.addEventListener("abort", () => changes.disconnect());
  }

  /** A match's evidence is closed to its players until their event is over. */
  set isEventOn(isOn) {
    if (isOn === this.#isEventOn) return;
    this.#isEventOn = isOn;
    if (this.#view) this.#drawTools();
  }

  get #mayMove() {
    return mayMove(this.#requests.standing);
  }

  /** One that anybody may start from the front page. It has no judge. */
  get #isPractice() {
    return this.match_id.startsWith(PRACTICE_PREFIX);
  }

  #sit(view) {
    const outbox = (this.#outbox = new Outbox(this.api, this.match_id, view.viewer));
    this.live.status.own = view.viewer.replace("VIEWER", "SEAT");
    this.#requests = view.signing
      ? new SignedSeat(outbox, view, this.game, this.key)
      : new UnsignedSeat(outbox, this.match_id);
    const work = async () => {
      await this.#keepResult();
      return this.#requests.attend();
    };
    let drawn;
    this.#attend = attending(this.api.signal, work, (trouble) => {
      this.#trouble = trouble;
      const { standing, claim, sealed } = this.#requests;
      const before = drawn;
      drawn = JSON.stringify([standing, claim, sealed, trouble?.message, outbox.isForgetful]);
      if (drawn !== before && (view.signing || trouble || before)) this.live.viewer.show();
    });
    this.#answering = new Answering(this.live, this.game, this.#requests, this.#attend);
  }

  async #keepResult() {
    const result = JSON.stringify(this.#view.result);
    if (result && result !== this.#keptResult) await this.#outbox.keepResult();
    this.#keptResult = result;
  }

  #onView(view) {
    const before = this.#view;
    if (!["VIEWER_A", "VIEWER_B"].includes(view.viewer)) {
      throw new Failure({
        message: say("This link has no token for a seat in this match. Check that it was copied whole."),
      });
    }
    this.#view = view;
    if (!before) this.#sit(view);
    this.#requests.see(view);
    this.#answering.see(view);
    this.#awake.isWanted = Boolean(view.signing) && !view.result;
    if (view.result) this.#onend();
    else if (!before || before.result)
      this.botApi?.stream("bot", { match_id: this.match_id }).catch(this.fail);
    if (view.prompt?.only_pass) this.game.hasNoPass = false;
    if (this.live.viewer.isAtLatest) this.#screen.isReviewing = false;
    this.#attend();
  }

  #drawBar() {
    const [view, answering] = [this.#view, this.#answering];
    const { viewer, status } = this.live;
    const hadFocus = this.#bar.contains(document.activeElement);
    const isClaiming = this.#requests.standing === "open" && !this.#trouble && !view.result;
    const doing = answering.review();
    const isAsked = Boolean(view.prompt) && this.#mayMove && !doing && !isClaiming;
    status.doing = doing;
    document.title = `${isAsked ? "● " : ""}${document.title.replace(/^● /, "")}`;
    if (!viewer.isAtLatest) this.#screen.isReviewing = true;
    this.#drawNotice();
    this.#drawTools();
    this.#bar.classList.toggle("asking", isAsked);
    // A pick or a reconnection must not move what the player has scrolled to.
    const scrolled = this.#bar.dataset.seq === String(view.seq) && this.#bar.querySelector(".scrolls");
    const place = scrolled && { left: scrolled.scrollLeft, top: scrolled.scrollTop };
    this.#bar.dataset.seq = view.seq;
    fill(
      this.#decision,
      answering.drawNews(),
      !viewer.isAtLatest
        ? bar.lookingBack(isAsked && answering.question, () => this.#return())
        : isClaiming
          ? bar.working(say("Claiming your seat for this device…"))
          : this.#present(),
    );
    if (place) this.#bar.querySelector(".scrolls")?.scrollTo(place);
    if (hadFocus && !this.#bar.contains(document.activeElement)) this.#bar.focus({ preventScroll: true });
  }

  #return() {
    this.#screen.isReviewing = false;
    this.#screen.open("");
    this.live.viewer.show(Infinity);
  }

  #present() {
    const view = this.#view;
    if (view.result && this.#isPractice) return bar.afterPractice();
    if (view.result) {
      const lines = [...(this.event?.banner.querySelectorAll("p:not(.kicker, .keys)") ?? [])];
      const next = lines.map((line) => h("p.whats-next", line.textContent));
      return bar.ending(this.#outbox, () => this.#saveReceipts(), next.length ? next : null);
    }
    // The notice says why.
    if (!this.#mayMove) return null;
    if (view.prompt) return this.#answering.draw();
    const notation = this.#requests.sealed;
    const sealed = notation && (this.game.inWords?.(notation) ?? notation);
    const isFlowing = view.status === "STATUS_PLAYING" && !view.lobby && !sealed;
    return [isFlowing && bar.justNow(this.live.timeline), bar.waiting(view, sealed)];
  }

  #drawNotice() {
    const requests = this.#requests;
    const isOn = !this.#view.result;
    const take = () => requests.take().finally(this.#attend);
    const { isForgetful } = this.#outbox;
    refresh(
      this.#notice,
      [isOn, requests.standing, requests.claim, this.#trouble?.message, isForgetful],
      () => [
        (isOn || requests.standing === "played") &&
          claimNotice(requests, "seat", { take, callJudge: () => this.callJudge() }),
        this.#trouble && complaint(this.#trouble),
        isForgetful &&
          h("p.notice", say("This browser can't keep your receipts. Save them before you leave the page.")),
      ],
    );
  }

  async #saveReceipts() {
    await ifAnswered(this.#keepResult());
    saveReceipts(this.match_id, [this.#outbox]);
  }

  #drawTools() {
    const isOver = Boolean(this.#view.result);
    const mayPlay = !isOver && this.#mayMove;
    const concede = () =>
      ask(
        say("Concede?"),
        say("Concede the match"),
        () => this.#answering.concede(),
        h("p", say("You lose the match at once.")),
      );
    const hasEvidence = isOver && !this.#isEventOn;
    refresh(this.#tools, [mayPlay, hasEvidence, this.game.hasNoPass], () => [
      mayPlay && !this.game.hasNoPass && this.#answering.autoPass.drawSwitch(),
      !this.#isPractice && button(say("Call a judge"), () => this.callJudge(), "warm"),
      button(say("Receipts"), () => this.#saveReceipts()),
      mayPlay && button(say("Concede"), concede),
      hasEvidence && evidenceButton(this.api, this.match_id),
    ]);
  }

  /** `standing` is this device's with the seat, or with the player's place in an event. */
  callJudge(standing = this.#requests.standing) {
    askForJudge(this.live, {
      refusal: this.#answering.refusalNumber,
      plea: plea(standing, this.key),
      hasKey: this.#requests.standing === "held",
      send: (call) => this.#answering.call(call),
    });
  }
}
