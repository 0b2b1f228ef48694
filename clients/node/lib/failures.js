// How a command ends badly. The exit statuses are those of the `referee` command.

import { parseArgs } from "node:util";

export class Failure extends Error {}

/** Evidence, a receipt or a verdict that is not what it should be. */
export class Unsound extends Failure {
  status = 1;
}

export function demand(condition, where, otherwise) {
  if (!condition) throw new Unsound(`${where}: ${otherwise}.`);
}

/** A rule or a ruling says no. */
export class Denied extends Failure {
  status = 1;
}

/** The seat, or the place in an event, is not this key's. */
export class OtherKey extends Denied {}

export class BadInput extends Failure {
  status = 2;
}

/** The referee can't be reached, or denies access. */
export class NotServed extends Failure {
  status = 3;
}

// A reader that leaves, as `head` does, must neither end a match's play nor make sound evidence exit with 1.
process.stdout.on("error", (error) => {
  if (error.code !== "EPIPE") throw error;
});

/** Prints one line. What a file or a server wrote must not steer the terminal. */
export function say(text, stream = process.stdout) {
  stream.write(`${text.replace(/[\p{Cc}\p{Bidi_Control}]/gu, "\uFFFD")}\n`);
}

/** Runs `main(argument, options)` for a command that takes one argument. */
export async function runCommand(usage, options, main) {
  try {
    const syntax = { options: { ...options, help: { type: "boolean", short: "h" } }, allowPositionals: true };
    const { tokens } = parseArgs({ ...syntax, strict: false, tokens: true });
    const unknown = tokens.find(
      ({ kind, name }) => kind === "option" && !Object.hasOwn(syntax.options, name),
    );
    if (unknown) throw new BadInput(`There is no option ${unknown.rawName}. ${usage}`);
    const { values, positionals } = parseArgs(syntax);
    if (values.help) return say(usage);
    if (positionals.length !== 1) throw new BadInput(usage);
    await main(positionals[0], values);
  } catch (error) {
    if (!(error instanceof Failure || error.syscall || error.code?.startsWith?.("ERR_PARSE_ARGS")))
      throw error;
    say(error.message, process.stderr);
    process.exitCode = error.status ?? 2;
  }
}
