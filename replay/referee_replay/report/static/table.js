// What every game's table has: the players' plates, the clocks, the calls and the result.
{
  const { h, say, sayAs, sayCounted } = Referee;
  const SEATS = ["SEAT_A", "SEAT_B"];
  const nameOf = (view, seat) => view.names[SEATS.indexOf(seat)];
  /** The viewer's own seat first, or else seat a. */
  const nearAndFar = (view) => (view.viewer === "VIEWER_B" ? ["SEAT_B", "SEAT_A"] : SEATS);

  const minutes = (ms) => {
    const seconds = Math.ceil(Math.max(0, ms) / 1000);
    return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
  };

  /** What is left `elapsed` ms after a clock was read: [move, bank]. The move time goes first. */
  const timeLeft = ({ running, move_left_ms: move, bank_left_ms: bank }, elapsed) => {
    const spent = running ? elapsed : 0;
    return [
      move == null ? null : Math.max(0, move - spent),
      bank == null ? null : Math.max(0, bank - Math.max(0, spent - (move ?? 0))),
    ];
  };

  const clockText = (reading, elapsed) => {
    const [move, bank] = timeLeft(reading, elapsed);
    const parts = [
      move != null && minutes(move),
      bank != null && say("bank {time}", { time: minutes(bank) }),
    ];
    return parts.filter(Boolean).join(" + ");
  };

  const clock = (reading, labelled = (time) => time) => {
    if (!reading || !clockText(reading, 0)) return null;
    const element = h(`span.clock.${reading.running ? "running" : ""}`, { role: "timer" });
    element.tick = (elapsed) => (element.textContent = labelled(clockText(reading, elapsed)));
    element.tick(0);
    return element;
  };

  const matchClock = (clocks, isLabelled) =>
    clock(
      clocks && { running: clocks.running, move_left_ms: clocks.match_left_ms },
      isLabelled ? (time) => say("match {time}", { time }) : undefined,
    );

  const plate = (view, seat, hasClock) => {
    const warnings = view.warnings.filter((one) => one === seat).length;
    const isDeciding = view.waiting_for.includes(seat) && view.status === "STATUS_PLAYING";
    return h(
      `.plate.${isDeciding ? "deciding" : ""}`,
      h("span.seat", { title: say("Seat {seat}", { seat: seat.at(-1).toLowerCase() }) }, seat.at(-1)),
      h("bdi.name", nameOf(view, seat)),
      hasClock && clock(view.clocks?.players.find((one) => one.seat === seat)),
      isDeciding && h("span.tag.bright.thinking", say("deciding")),
      view.result?.winner === seat && h("span.tag.bright", sayAs("beside a name", "winner")),
      warnings > 0 && h("span.tag.alarm", sayCounted("{count} warning", "{count} warnings", warnings)),
    );
  };

  const outcome = (result, names) => {
    const who = names[SEATS.indexOf(result.winner)];
    if (result.void) return say("No result");
    if (who !== undefined) return say("{who} wins", { who });
    return result.double_loss ? say("Both lose") : say("A draw");
  };

  const callText = (view, { seat, appeal, without_key, over_budget, message }) => {
    if (over_budget)
      return say(
        "What follows from an action by {who} is too much for the referee to work out, so it is not carried out, and a judge is called.",
        { who: nameOf(view, seat) },
      );
    const who = without_key
      ? say("{who} (without the seat's key)", { who: nameOf(view, seat) })
      : nameOf(view, seat);
    const clause = appeal
      ? say("{who} is waiting for the organiser", { who })
      : say("{who} is waiting for a judge", { who });
    return message ? say("{clause}: “{words}”", { clause, words: message }) : say("{clause}.", { clause });
  };

  /** With `isPauseTold`, something else says that the match is paused. */
  const notices = (view, isPauseTold = false) =>
    h(
      ".notices",
      view.flags.length > 0 &&
        h("p.notice.unfair", say("Not a fair match: {options}", { options: view.flags.join(", ") })),
      view.open_calls.map((call) => h("p.notice", callText(view, call))),
      view.status === "STATUS_PAUSED" &&
        !isPauseTold &&
        h("p.notice", say("The match is paused, and its clocks are stopped.")),
      view.result &&
        h(
          "p.outcome",
          say("{outcome}: {why}.", { outcome: outcome(view.result, view.names), why: view.result.reason }),
        ),
    );

  /**
   * A game's `draw(view, table)` gets the seat that sits `near` and the one `far`, `plate(seat)`, the `matchClock`,
   * `told(kind)` and `touch(spot)`. `told` gives the timeline's latest record with such a line, as [{kind, text, event}].
   * `touch` answers {press, mark} for a card that its player may click, and else nothing.
   * A table that `isBare` has no clocks and no notices: the page shows the live ones.
   */
  const drawTable = (view, touch = () => null, { isBare = false, told = () => [] } = {}) => {
    const [near, far] = nearAndFar(view);
    const hasClocks = !isBare && !view.result;
    const table = {
      near,
      far,
      touch,
      told,
      plate: (seat) => plate(view, seat, hasClocks),
      matchClock: hasClocks && matchClock(view.clocks, true),
    };
    const draw = Referee.games[view.game]?.draw;
    return h(
      `.felt.${view.game}.${draw ? "" : "plainly"}`,
      !isBare && notices(view),
      (draw ?? Referee.drawPlainly)(view, table),
    );
  };

  Object.assign(Referee, {
    SEATS,
    nameOf,
    nearAndFar,
    minutes,
    timeLeft,
    matchClock,
    notices,
    outcome,
    drawTable,
  });
}
