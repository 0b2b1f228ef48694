"use strict";
// A browser never asks again for a script or a style that failed to come, so the page is loaded anew. This script
// comes first, and needs no other.
const Loading = (() => {
  const SILENCE_MS = 10_000;

  /** Reloads the page on `again`, or once no file has come for a while. `stop` calls that off, however late. */
  function watch() {
    let silence, isGivenUp;

    /** A reload while the network is down would end on the browser's own error page. */
    async function again() {
      if (isGivenUp) return;
      isGivenUp = true;
      while (isGivenUp) {
        const attempt = new AbortController();
        setTimeout(() => attempt.abort(), SILENCE_MS / 2);
        const answer = await fetch("icon.svg", { cache: "no-store", signal: attempt.signal }).catch(
          () => null,
        );
        await new Promise((resolve) => setTimeout(resolve, 1000));
        if (isGivenUp && answer?.ok) return location.reload();
      }
    }

    const heard = () => {
      clearTimeout(silence);
      silence = setTimeout(again, SILENCE_MS);
    };
    // A script brings others, and a slow link that still delivers them is left to finish.
    const progress = new PerformanceObserver(heard);
    progress.observe({ entryTypes: ["resource"] });
    heard();

    function stop() {
      isGivenUp = false;
      clearTimeout(silence);
      progress.disconnect();
    }

    return { again, stop };
  }

  const page = watch();
  let lacksAFile;
  // A module that failed to preload may still come when it is imported.
  const onerror = ({ target }) => {
    if (!target.matches?.("script, link[rel=stylesheet]")) return;
    lacksAFile = true;
    page.again();
  };
  addEventListener("error", onerror, true);

  /** A page that was only slow, and is whole now, is not loaded again under its reader's finger. */
  function done() {
    if (!lacksAFile) page.stop();
    removeEventListener("error", onerror, true);
  }

  return { watch, again: page.again, done };
})();
