// A phone that locks itself stops its page, which then can't open its player's choice in time.

/** Keeps the screen on, where the browser can, while `isWanted` is set and until the page is left. */
export class Awake {
  #isWanted = false;
  #lock;

  constructor(signal) {
    // A browser takes the lock back from a page that is hidden.
    document.addEventListener("visibilitychange", () => this.#renew(), { signal });
    signal.addEventListener("abort", () => (this.isWanted = false));
  }

  set isWanted(isWanted) {
    if (isWanted === this.#isWanted) return;
    this.#isWanted = isWanted;
    this.#renew();
  }

  #renew() {
    this.#lock?.then((lock) => lock?.release());
    // It is refused on a low battery, for one.
    this.#lock =
      this.#isWanted && !document.hidden ? navigator.wakeLock?.request("screen").catch(() => null) : null;
  }
}
