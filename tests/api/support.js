// Sample files, and people with their own cookies.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";

/** The record of a call, as a voice host sends it. */
export const CALL = JSON.parse(readFileSync(new URL("fixtures/call-1.json", import.meta.url)));
export const PASSWORD = "correct horse battery";
export const ALL_SCOPES = [
  "read",
  "write",
  "publish",
  "chat",
  "conversations",
  "attend",
  "voice",
  "admin",
];

export const agent = (id, more) => ({
  format: 1,
  id,
  name: "Soporte",
  locale: "es-AR",
  timeZone: "America/Argentina/Buenos_Aires",
  ...more,
});

/** A flow that is about paying, and that runs `nodes` from the one called `first`. */
export const flow = (id, nodes, more) => ({
  format: 1,
  id,
  when: "El cliente quiere pagar su factura",
  examples: ["quiero pagar"],
  nodes: { start: { type: "start", next: "first" }, ...nodes, done: { type: "end" } },
  ...more,
});

export const saying = (id, template) =>
  flow(id, { first: { type: "reply", template, next: "done" } });

export const calling = (id, tool) =>
  flow(id, { first: { type: "action", tool, ok: "done", error: "done" } });

export const texts = (turn) => turn.messages.map((message) => message.text);

export function assertRefused(response, status, detail) {
  assert.equal(response.status, status, response.text);
  assert.equal(response.headers.get("content-type"), "application/problem+json");
  if (detail) assert.match(response.body.detail, detail);
}

/** Calls the server with a `key`, or with `headers` and no key. */
export function client(server, { key = null, headers }) {
  const request = (method, path, body, more) =>
    server.request(method, path, { key, body, headers: { ...headers, ...more } });
  const call = async (method, path, body) => {
    const response = await request(method, path, body);
    assert.ok(response.status < 300, `${method} ${path}: ${response.text}`);
    return response.body;
  };
  return { request, call, headers };
}

export const cookieOf = (response) => response.headers.get("set-cookie").split(";")[0];

/** The person whom a response signed in. */
export function signedIn(server, response) {
  assert.equal(response.status, 200, response.text);
  return {
    ...client(server, { headers: { cookie: cookieOf(response) } }),
    ...response.body.person,
  };
}

export async function setUp(server) {
  const body = { key: server.key, email: "owner@example.com", name: "Owner", password: PASSWORD };
  return signedIn(server, await server.request("POST", "/v1/setup", { key: null, body }));
}

export async function join(server, role, email = `${role}@example.com`) {
  const { token } = await server.call("POST", "/v1/invitations", { email, role });
  const body = { token, password: PASSWORD };
  return signedIn(
    server,
    await server.request("POST", "/v1/invitations/accept", { key: null, body }),
  );
}

export async function keyOf(server, maker, scopes, agents) {
  const { id, key } = await maker.call("POST", "/v1/keys", { name: "test", scopes, agents });
  return { ...client(server, { key }), id, key };
}

export async function newWorkspace(server) {
  const { id, key } = await server.call("POST", "/v1/workspaces", { name: "Other" });
  return { ...client(server, { key }), id, key };
}
