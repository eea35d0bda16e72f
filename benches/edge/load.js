// Customers who ask for help and give their document, over and over.

import assert from "node:assert/strict";
import { Client } from "undici";

export const ASK = "¿Me pasás el DNI o CUIT del titular?";

let messages = 0;

export class Crowd {
  #idle;

  /** `agent` is `plain`, or `lookup` for a flow that calls an API in its second turn. */
  constructor({ url, key }, agent, size, name = agent) {
    Object.assign(this, { url, key, agent });
    this.#idle = Array.from({ length: size }, (_, index) => ({ id: `${name}-${index}`, turns: 0 }));
  }

  /** Takes `count` turns, the customers in rotation, and gives each one's milliseconds. */
  async talk(count, connections = 16) {
    const timings = [];
    let started = 0;
    const connect = async () => {
      const client = new Client(this.url);
      while (started++ < count) {
        const customer = this.#idle.shift();
        const start = performance.now();
        await this.#turn(client, customer);
        timings.push(performance.now() - start);
        this.#idle.push(customer);
      }
      await client.close();
    };
    await Promise.all(Array.from({ length: connections }, connect));
    return timings;
  }

  async #turn(client, customer) {
    const isFirst = customer.turns++ % 2 === 0;
    const text = isFirst ? "no tengo internet" : "36647595";
    const { body } = await client.request({
      method: "POST",
      path: `/v1/agents/${this.agent}/messages`,
      headers: { authorization: `Bearer ${this.key}`, "content-type": "application/json" },
      body: JSON.stringify({ customer: customer.id, id: String(messages++), text }),
    });
    const answer = await body.json();
    const thanks = this.agent === "lookup" ? "Gracias, Ana." : `Gracias, anoté ${text}.`;
    assert.deepEqual(answer.messages ?? answer, [{ text: isFirst ? ASK : thanks }]);
  }
}

export function median(numbers) {
  return numbers.toSorted((left, right) => left - right)[numbers.length >> 1];
}
