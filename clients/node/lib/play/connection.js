// Calls to a referee under one token, made again for as long as their outcome is unknown.

import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import grpc from "@grpc/grpc-js";
import { NotServed } from "../failures.js";
import { METHODS } from "../protocol.js";

const Client = grpc.makeClientConstructor(METHODS, "Referee");
const WORTH_REPEATING = [
  "UNAVAILABLE",
  "DEADLINE_EXCEEDED",
  "CANCELLED",
  "INTERNAL",
  "UNKNOWN",
  "RESOURCE_EXHAUSTED",
];
const RETRY_MS = 200;
const CALL_MS = 10_000;
// A dead connection looks like a thinking opponent. A stream that ends by itself tells them apart.
const STREAM_MS = 30_000;
const THIS_MACHINE =
  /^(unix:|(([^:]*\.)?localhost\.?|127(\.\d+)+|0\.0\.0\.0|\[::1?\]|\[::ffff:127\..*\])(:\d+)?$)/i;

export class Connection {
  #server;
  #patienceMs;
  #client;
  #metadata = new grpc.Metadata();

  /** `server` is HOST:PORT, with tls:// in front for TLS. */
  constructor(server, token, patienceMs = 60_000) {
    this.#server = server;
    this.#patienceMs = patienceMs;
    this.#metadata.set("authorization", `Bearer ${token}`);
  }

  call(method, request = {}) {
    return this.#persist((client) =>
      promisify(client[method]).call(client, request, this.#metadata, { deadline: Date.now() + CALL_MS }),
    );
  }

  /** The first message that is `wanted`, of a stream that begins with the present. */
  until(method, request, wanted) {
    return this.#persist(async (client, heard) => {
      const stream = client[method](request, this.#metadata, { deadline: Date.now() + STREAM_MS });
      // Reading reports the errors. This is for the one that cancelling raises afterwards.
      stream.on("error", () => {});
      try {
        for await (const message of stream) {
          if (wanted(message)) return message;
          heard();
        }
      } finally {
        stream.cancel();
      }
    });
  }

  close() {
    this.#client?.close();
    this.#client = undefined;
  }

  #open() {
    const address = this.#server.replace(/^tls:\/\//, "");
    const hasTls = address !== this.#server;
    // Without TLS, a proxy could read the token.
    const mayUseProxy = !THIS_MACHINE.test(address) && (hasTls || process.env.REFEREE_INSECURE_PROXY === "1");
    return new Client(address, hasTls ? grpc.credentials.createSsl() : grpc.credentials.createInsecure(), {
      "grpc.enable_http_proxy": Number(mayUseProxy),
      // A pool of its own, or a new client would inherit the socket that has just failed.
      "grpc.use_local_subchannel_pool": 1,
    });
  }

  async #persist(attempt) {
    let giveUpAt;
    for (;;) {
      try {
        const answer = await attempt((this.#client ??= this.#open()), () => (giveUpAt = undefined));
        if (answer) return answer;
      } catch (error) {
        if (!error.metadata) throw error;
        const code = grpc.status[error.code];
        if (!WORTH_REPEATING.includes(code)) throw Object.assign(new NotServed(error.details), { code });
        giveUpAt ??= performance.now() + this.#patienceMs;
        if (performance.now() > giveUpAt)
          throw new NotServed(`No answer from ${this.#server}: ${error.details}`);
      }
      this.close();
      await sleep(RETRY_MS * (1 + Math.random()));
    }
  }
}
