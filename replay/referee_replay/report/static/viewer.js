// The table beside its timeline, stepped record by record.
{
  const { h, fill, popup, drawTable } = Referee;

  Referee.Viewer = class {
    views = [];
    seq = 0;
    /** For the latest view alone: which cards may be clicked. */
    touch = undefined;
    /** Called after each drawing. */
    onshow = () => {};

    constructor(stage, timeline, rules, signal) {
      this.timeline = timeline;
      this.rules = rules;
      const step = (label, sign, target) =>
        h("button", { "aria-label": label, title: label, onclick: () => this.show(target()) }, sign);
      this.slider = h("input", {
        type: "range",
        min: 1,
        "aria-label": "Record",
        oninput: () => this.show(Number(this.slider.value)),
      });
      this.position = h("output");
      this.table = h(".table");
      this.caption = h(".caption", { "aria-live": "polite" });
      const stepper = h(
        ".stepper",
        step("First record", "«", () => 1),
        step("Previous record (←)", "‹", () => this.seq - 1),
        step("Next record (→)", "›", () => this.seq + 1),
        step("Latest record", "»", () => this.views.length),
        this.slider,
        this.position,
      );
      fill(stage, stepper, this.table, this.caption);
      new ResizeObserver(() => this.#reveal()).observe(timeline);
      document.addEventListener("keydown", (event) => this.#onKey(event), { signal });
      for (const part of [timeline, this.caption])
        part.addEventListener("click", (event) => this.#onClick(event));
    }

    get latest() {
      return this.views.at(-1);
    }

    get isAtLatest() {
      return this.seq === this.views.length;
    }

    restart() {
      this.views = [];
      this.seq = 0;
    }

    /** A reader who has stepped back stays where they are. */
    add(views) {
      const follows = this.isAtLatest;
      this.views = this.views.concat(views);
      this.show(follows ? this.views.length : this.seq);
    }

    show(seq = this.seq) {
      if (!this.views.length) return;
      const before = this.seq;
      this.seq = Math.min(Math.max(1, seq), this.views.length);
      this.slider.max = this.views.length;
      this.slider.value = this.seq;
      this.position.textContent = `Record ${this.seq} of ${this.views.length}`;
      fill(this.table, drawTable(this.views[this.seq - 1], this.isAtLatest ? this.touch : undefined));
      if (this.seq !== before) this.#point(this.timeline.querySelector(`#r${this.seq}`));
      this.onshow();
    }

    #point(row) {
      this.timeline.querySelector("[aria-current]")?.removeAttribute("aria-current");
      row.setAttribute("aria-current", "step");
      fill(
        this.caption,
        row.classList.contains("abandoned") && h("p.notice", "A judge's rewind took this record back."),
        [...row.querySelectorAll("p")].map((line) => line.cloneNode(true)),
      );
      this.#reveal();
    }

    /** Not scrollIntoView, which would move the page too. */
    #reveal() {
      const list = this.timeline;
      const row = list.querySelector("[aria-current]");
      if (!row) return;
      if (
        row.offsetTop < list.scrollTop ||
        row.offsetTop + row.offsetHeight > list.scrollTop + list.clientHeight
      ) {
        list.scrollTop = row.offsetTop - list.clientHeight / 3;
      }
    }

    #onKey(event) {
      const by = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
      const isTaken = event.target.closest("input, textarea, select, dialog");
      if (!by || isTaken || event.altKey || event.ctrlKey || event.metaKey) return;
      event.preventDefault();
      this.show(this.seq + by * (event.shiftKey ? 10 : 1));
    }

    #onClick(event) {
      const rule = event.target.closest(".rule")?.textContent;
      const row = event.target.closest("li[id]");
      event.preventDefault();
      if (rule) popup(rule, h("p", this.rules[rule] ?? "Today's rules have no such number."));
      else if (row) this.show(Number(row.id.slice(1)));
    }
  };
}
