// Runs verify.js once for each line of arguments, since loading the protocol is most of a run's cost.

import { createInterface } from "node:readline";

const answer = process.stdout.write.bind(process.stdout);
let runs = 0;
for await (const line of createInterface({ input: process.stdin })) {
  const printed = { stdout: "", stderr: "" };
  for (const name in printed) process[name].write = (text) => (printed[name] += text);
  process.argv.splice(2, Infinity, ...JSON.parse(line));
  process.exitCode = 0;
  await import(`../../../clients/node/verify.js?${++runs}`).catch((bug) => (printed.stderr += bug.stack));
  answer(`${JSON.stringify([process.exitCode, printed.stdout, printed.stderr])}\n`);
}
