// Calls and streams to the referee, by way of the console. Both keep trying until they get an answer.

import { CALL_TYPE, fileIn, framed, STREAM_TYPE } from "./connect.js";
import { deliver, resumeDeliveries } from "./deliveries.js";
import { Failure, unlessRefused } from "./failure.js";
import { released } from "./presses.js";
import { fetchPatiently, following, jsonIn, pause, persist } from "./retrying.js";
import { RPC_PATHS } from "./served.js";

export { Failure, pause, unlessRefused };

const { say } = Referee;
// The console sends a beat every 3 s.
const SILENCE_MS = 8000;
const SLOW_ROUTES = /^(audit|library)\b/;

export const newId = () =>
  Array.from(crypto.getRandomValues(new Uint8Array(16)), (byte) => byte.toString(16).padStart(2, "0")).join(
    "",
  );

const sendToTheEnd = ({ token, method, request }) =>
  new Api(token, new AbortController().signal).read(method, request);

export const resumeChanges = () => resumeDeliveries(sendToTheEnd);

/** The referee, as the holder of one token, for as long as `signal` has not fired. */
export class Api {
  constructor(token, signal) {
    if (/[^\x20-\x7e]/.test(token)) {
      throw new Failure({
        code: "UNAUTHENTICATED",
        message: say("That token holds characters that no token has."),
      });
    }
    this.token = token;
    this.signal = signal;
  }

  /** The same caller, until either signal fires. */
  until(signal) {
    return new Api(this.token, following(this.signal, signal).signal);
  }

  read(method, request = {}) {
    return this.#fetch(RPC_PATHS[method], CALL_TYPE, JSON.stringify(request), { read: jsonIn });
  }

  /**
   * For a call that changes something: however often it is sent, it counts once, and it goes on if the page is
   * left. A rule's "no" is thrown. `thenMake` is for a dry run that the change follows unless there are notes.
   */
  async change(method, fields, { thenMake = false } = {}) {
    this.signal.throwIfAborted();
    const request = { request_id: newId(), ...fields };
    const delivery = { token: this.token, method, request, then: thenMake && newId() };
    return unlessRefused(await deliver(delivery, sendToTheEnd, this.signal));
  }

  file(method, request) {
    return this.#fetch(RPC_PATHS[method], STREAM_TYPE, framed(request), { read: fileIn, mayBeSlow: true });
  }

  /** To one of the console's own routes. */
  post(path, content) {
    const body = content instanceof Blob ? content : JSON.stringify(content);
    return this.#fetch(path, "application/octet-stream", body, {
      read: jsonIn,
      mayBeSlow: SLOW_ROUTES.test(path),
    });
  }

  #fetch(path, type, body, how) {
    const headers = { "content-type": type, "accept-language": Referee.language };
    if (this.token) headers.authorization = `Bearer ${this.token}`;
    return fetchPatiently(path, { method: "POST", headers, body }, this.signal, how);
  }

  /** Resolves when the stream ends. After a break it starts again, and `ondata` is told: (data, isFirst). */
  stream(stream, request, ondata = () => {}) {
    const opening = JSON.stringify({ stream, request, token: this.token });
    return persist(this.signal, (connected) => this.#listen(opening, ondata, connected));
  }

  #listen(opening, ondata, connected) {
    const socket = new WebSocket(
      new URL(`stream?language=${Referee.language}`, location.href.replace(/^http/, "ws").split("#")[0]),
    );
    // What many pages get alike comes as bytes.
    socket.binaryType = "arraybuffer";
    let silence, broken;
    let isFirst = true;
    return new Promise((resolve, reject) => {
      broken = () => resolve(null);
      const heard = () => {
        clearTimeout(silence);
        silence = setTimeout(broken, SILENCE_MS);
      };
      heard();
      this.signal.addEventListener("abort", broken);
      socket.onopen = () => socket.send(opening);
      socket.onclose = () => released().then(broken);
      socket.onmessage = async (event) => {
        await released();
        if (!socket.onmessage) return;
        const text = typeof event.data === "string" ? event.data : new TextDecoder().decode(event.data);
        const { data, end, error, is_cut_off } = JSON.parse(text);
        heard();
        if (error) return error.code === "UNAVAILABLE" ? broken() : reject(new Failure(error));
        if (end) return resolve(true);
        connected(!is_cut_off);
        if (!data) return;
        try {
          ondata(data, isFirst);
        } catch (fault) {
          reject(fault);
        }
        isFirst = false;
      };
    }).finally(() => {
      clearTimeout(silence);
      this.signal.removeEventListener("abort", broken);
      socket.onmessage = null;
      socket.close();
    });
  }
}

/** Calls `work` now and then every `ms`, until the page is left. */
export async function repeat(signal, ms, work) {
  while (!signal.aborted) {
    try {
      await work();
    } catch (error) {
      // A full hall may meet the referee's rate limit; the next turn catches up.
      if (error.code !== "RESOURCE_EXHAUSTED") throw error;
    }
    await pause(ms);
  }
}
