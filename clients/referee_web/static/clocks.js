// The referee's time, as well as this device can know it.

const TICK_MS = 250;
// An answer that took longer may have been a retry's, and then tells nothing of how long it was on its way.
const LONGEST_TRIP_MS = 6000;
// Ticks this far apart mean that the device slept, or that its clock was set.
const GAP_MS = 2500;

function everyTick(signal, tick) {
  const timer = setInterval(tick, TICK_MS);
  signal.addEventListener("abort", () => clearInterval(timer));
}

/** Counts down the clocks under `root`, which were read `elapsed()` ms ago. */
export function runClocks(root, signal, elapsed) {
  const tick = () => root.querySelectorAll(".clock").forEach((clock) => clock.tick(elapsed()));
  everyTick(signal, tick);
  return tick;
}

/** Calls `wake` when the page is shown again, and when time has jumped. */
export function onWaking(signal, wake) {
  let last = Date.now();
  const check = (hasSlept) => {
    const gap = Math.abs(Date.now() - last);
    last = Date.now();
    if (!document.hidden && (hasSlept || gap > GAP_MS)) wake();
  };
  everyTick(signal, () => check(false));
  document.addEventListener("visibilitychange", () => check(true), { signal });
}

export class RefereesTime {
  /** False until a round trip has measured it. A view tells the time only while its clocks run. */
  isMeasured = false;
  // The referee's clock, less this device's.
  #skew = -Infinity;

  since(time_ms) {
    return Math.max(0, Date.now() + this.#skew - time_ms);
  }

  /** News that comes late must not put the clocks back: it only shows that it is no earlier than this. */
  isPast(time_ms) {
    this.#skew = Math.max(this.#skew, time_ms - Date.now());
  }

  /** `asking` is a GetView that has just been sent. Gives its view. */
  async measure(asking) {
    const asked = Date.now();
    const { view } = await asking;
    const trip = Date.now() - asked;
    if (!view.clocks?.running) return view;
    this.isMeasured = trip >= 0 && trip < LONGEST_TRIP_MS;
    if (this.isMeasured) this.#skew = view.clocks.as_of_ms - Date.now() + trip / 2;
    else this.isPast(view.clocks.as_of_ms);
    return view;
  }
}
