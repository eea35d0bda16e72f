// The least that a durable turn can cost: a Worker whose object reads and writes one row.

import { DurableObject } from "cloudflare:workers";

export default {
  async fetch(request, env) {
    if (request.headers.get("authorization") !== `Bearer ${env.KEY}`) {
      return new Response(null, { status: 401 });
    }
    const body = await request.text();
    const object = env.CUSTOMERS.getByName(JSON.parse(body).customer);
    return object.fetch(request.url, { method: "POST", body });
  },
};

export class Customer extends DurableObject {
  constructor(state, env) {
    super(state, env);
    state.storage.sql.exec("CREATE TABLE IF NOT EXISTS state (id INTEGER PRIMARY KEY, turns)");
  }

  async fetch(request) {
    const { text } = await request.json();
    const { sql } = this.ctx.storage;
    const turns = sql.exec("SELECT turns FROM state").toArray()[0]?.turns ?? 0;
    let reply = "¿Me pasás el DNI o CUIT del titular?";
    if (turns % 2 === 1) {
      const looksUp = request.url.includes("/lookup/");
      const found = looksUp && (await (await fetch(`${this.env.API}/customers/${text}`)).json());
      reply = found ? `Gracias, ${found.name}.` : `Gracias, anoté ${text}.`;
    }
    sql.exec("REPLACE INTO state VALUES (1, ?)", turns + 1);
    return Response.json({ messages: [{ text: reply }] });
  }
}
