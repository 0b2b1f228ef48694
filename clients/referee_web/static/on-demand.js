// Scripts and styles that come only when a page needs them.
import { recall, remember } from "./session.js";

const { h } = Referee;
// A file that fails again this soon after a reload is broken, and not lost on the way.
const AGAIN_MS = 60_000;

/** A browser never asks twice for a script that didn't come, so the page is loaded anew. */
async function fetched(path, loading) {
  const watch = Loading.watch();
  try {
    return await loading;
  } catch (error) {
    console.error(error);
    const note = `reloaded for ${path}`;
    if (!(error instanceof TypeError) || Date.now() - recall(note, 0) < AGAIN_MS) return {};
    addEventListener("pagehide", () => remember(note, Date.now()));
    watch.again();
    await new Promise(() => {});
  } finally {
    watch.stop();
  }
}

/** Its exports, or none if it is broken. */
export const script = (path) => fetched(path, import(`./${path}`));

export function style(href) {
  if (document.querySelector(`link[href="${href}"]`)) return null;
  const loading = new Promise((onload, reject) => {
    const onerror = () => reject(new TypeError(href));
    document.head.append(h("link", { rel: "stylesheet", href, onload, onerror }));
  });
  return fetched(href, loading);
}
