// The terminal as a customer of a running server.

import { randomUUID } from "node:crypto";
import { clearLine, createInterface, cursorTo } from "node:readline";
import { styleText } from "node:util";

const POLL_MS = 1000;

/** @typedef {{number: number, by?: string, messages: {text: string, options?: string[]}[]}} Sent */

/**
 * Resolves when the input ends.
 * @param {import("./example.js").Call} call
 * @param {string} agent
 */
export async function chat(call, agent) {
  const path = `/v1/agents/${agent}/messages`;
  const lines = createInterface({ input: process.stdin, output: process.stdout, prompt: "you> " });
  lines.on("SIGINT", () => process.kill(process.pid, "SIGINT"));
  const stranger = () => ({ customer: `terminal-${randomUUID().slice(0, 8)}`, since: 0 });
  let me = stranger();

  /** @param {Sent} sent */
  function show({ number, by, messages }) {
    if (number <= me.since) return;
    me.since = number;
    for (const { text, options = [] } of messages) {
      const choices = options.map((label, index) => `\n  ${index + 1}. ${label}`);
      console.log(`${styleText("cyan", `${by ? "staff" : agent}>`)} ${text}${choices.join("")}`);
    }
  }

  /** @param {string} text */
  async function say(text) {
    const answer = await call("POST", path, { customer: me.customer, id: randomUUID(), text });
    show(answer);
    if (answer.status === "escalated" || answer.status === "human") {
      const cause = answer.reason ? ` (${answer.reason})` : "";
      console.log(styleText("dim", `A person has it now${cause}: reply from the editor's inbox.`));
    }
  }

  /** Shows what staff and timeouts send. */
  async function listen() {
    const { items } = await call("GET", `${path}?customer=${me.customer}&since=${me.since}`);
    if (items.length === 0) return;
    cursorTo(process.stdout, 0);
    clearLine(process.stdout, 0);
    items.forEach(show);
    lines.prompt(true);
  }

  const listening = setInterval(
    () => lines.terminal && me.since && listen().catch(() => {}),
    POLL_MS,
  );
  if (lines.terminal) lines.prompt();
  for await (const line of lines) {
    if (line.trim() === "/new") me = stranger();
    else if (line.trim()) await say(line).catch((error) => console.error(error.message));
    if (lines.terminal) lines.prompt();
  }
  clearInterval(listening);
}
