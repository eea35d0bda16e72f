import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { eventually, startServer } from "../support/server.js";
import {
  PASSWORD,
  agent,
  assertRefused,
  client,
  join,
  keyOf,
  saying,
  setUp,
  signedIn,
} from "./support.js";

let server, owner, nobody;
before(async () => {
  server = await startServer();
  nobody = client(server, {});
});
after(() => server.stop());

const signIn = (email, password = PASSWORD) =>
  nobody.request("POST", "/v1/session", { email, password });

test("the first owner is set up once, with the server's key and a long password", async () => {
  assert.equal((await nobody.call("GET", "/v1/session")).setupNeeded, true);
  const setup = { key: server.key, email: "other@example.com", name: "Other", password: PASSWORD };
  assertRefused(await nobody.request("POST", "/v1/setup", { ...setup, key: "guess" }), 401);
  assertRefused(
    await nobody.request("POST", "/v1/setup", { ...setup, password: "short" }),
    400,
    /10 to/,
  );
  owner = await setUp(server);
  assertRefused(await nobody.request("POST", "/v1/setup", setup), 409);
  const session = await owner.call("GET", "/v1/session");
  assert.deepEqual(session.workspaces, [{ id: "main", name: "Cauce", role: "owner" }]);
});

test("a session lives in a cookie that scripts and other sites cannot use, until signing out", async () => {
  const response = await signIn(" Owner@Example.com ");
  assert.match(response.headers.get("set-cookie"), /HttpOnly; SameSite=Lax/);
  const person = signedIn(server, response);
  for (const from of [
    { origin: "https://elsewhere.example" },
    { "sec-fetch-site": "cross-site" },
  ]) {
    assertRefused(
      await person.request("PUT", "/v1/workspace", { name: "Taken" }, from),
      403,
      /another site/,
    );
  }
  await person.call("DELETE", "/v1/session");
  assertRefused(await person.request("GET", "/v1/flows"), 401);
});

test("a wrong password and an unknown email get the same answer", async () => {
  const [wrong, unknown] = [
    await signIn(owner.email, "not the password"),
    await signIn("nobody@example.com"),
  ];
  assertRefused(wrong, 401);
  assert.deepEqual(unknown.body, wrong.body);
});

test("an invitation works once, and not after it is cancelled", async () => {
  const invite = (email) => owner.call("POST", "/v1/invitations", { email, role: "viewer" });
  const accept = ({ token }) =>
    nobody.request("POST", "/v1/invitations/accept", { token, password: PASSWORD });
  const [used, cancelled] = [
    await invite("used@example.com"),
    await invite("cancelled@example.com"),
  ];
  assert.equal(used.url, `${server.url}/#/invitation/${used.token}`);
  assert.equal((await accept(used)).body.workspaces[0].role, "viewer");
  await owner.call("DELETE", `/v1/invitations/${cancelled.id}`);
  for (const invitation of [used, cancelled]) assertRefused(await accept(invitation), 404);
  assert.deepEqual((await owner.call("GET", "/v1/invitations")).items, []);
});

test("only an owner appoints owners, and the last one stays", async () => {
  const admin = await join(server, "admin");
  assertRefused(await admin.request("PUT", `/v1/members/${admin.id}`, { role: "owner" }), 403);
  assertRefused(
    await admin.request("POST", "/v1/invitations", { email: "x@example.com", role: "owner" }),
    403,
  );
  assertRefused(await admin.request("DELETE", `/v1/members/${owner.id}`), 403);
  assertRefused(
    await owner.request("PUT", `/v1/members/${owner.id}`, { role: "admin" }),
    409,
    /another owner/,
  );
});

test("a key does what its scopes and its person's present role allow, until it is revoked", async () => {
  const editor = await join(server, "editor");
  const key = await keyOf(server, editor, ["read", "write"]);
  const save = () => key.request("PUT", "/v1/flows/pay", saying("pay", "Hola"));
  assert.equal((await save()).status, 200);
  assertRefused(await key.request("POST", "/v1/flows/pay/publish"), 403, /`publish` scope/);
  assertRefused(await key.request("POST", "/v1/keys", { name: "wider", scopes: ["publish"] }), 403);
  assert.ok(!JSON.stringify(await owner.call("GET", "/v1/keys")).includes(key.key));

  await owner.call("PUT", `/v1/members/${editor.id}`, { role: "viewer" });
  assertRefused(await save(), 403, /`editor` role/);
  assert.deepEqual((await key.call("GET", "/v1/workspace")).scopes, ["read"]);

  await editor.call("DELETE", `/v1/keys/${key.id}`);
  assertRefused(await key.request("GET", "/v1/flows"), 401);
});

test("a key, an invitation, a share and a secret are each read alone, with nothing that opens a door", async () => {
  const { call, request } = client(server, { key: server.key });
  const { id, key } = await call("POST", "/v1/keys", { name: "old", scopes: ["read"] });
  await call("PUT", `/v1/keys/${id}`, { name: "new" });
  const invitation = await call("POST", "/v1/invitations", { email: "a@b.co", role: "viewer" });
  const member = await join(server, "viewer", "alone@example.com");
  await server.install({ secrets: { ALONE: "hidden-value" }, agents: [agent("alone")] });
  await call("PUT", `/v1/agents/alone/shares/${member.id}`, { access: "write" });
  assertRefused(await member.request("PUT", `/v1/keys/${id}`, { name: "mine" }), 404);

  for (const [path, expected, hidden] of [
    [`/v1/keys/${id}`, { name: "new", scopes: ["read"] }, key],
    [`/v1/invitations/${invitation.id}`, { email: "a@b.co" }, invitation.token],
    [`/v1/agents/alone/shares/${member.id}`, { access: "write" }, "password"],
    ["/v1/secrets/ALONE", { id: "ALONE", origins: [] }, "hidden-value"],
  ]) {
    const { body, text } = await request("GET", path);
    assert.partialDeepStrictEqual(body, expected);
    assert.ok(!text.includes(hidden));
    await call("DELETE", path);
    assertRefused(await request("GET", path), 404);
  }
});

test("removing a person ends their keys and their access", async () => {
  const leaver = await join(server, "editor", "leaver@example.com");
  const key = await keyOf(server, leaver, ["read"]);
  await owner.call("DELETE", `/v1/members/${leaver.id}`);
  assertRefused(await key.request("GET", "/v1/flows"), 401);
  assertRefused(await leaver.request("GET", "/v1/flows"), 403);
});

test("an agent is seen and changed only as it is shared", async () => {
  const editor = await join(server, "editor", "shares@example.com");
  await owner.call("PUT", "/v1/agents/sales", agent("sales", { flows: ["pay"] }));
  await editor.call("PUT", "/v1/agents/mine", agent("mine"));
  const seen = async () =>
    (await editor.call("GET", "/v1/agents")).items.map(({ id, access }) => [id, access]);
  const change = () =>
    editor.request("PUT", "/v1/agents/sales", agent("sales", { prompt: "Sé breve." }));
  const share = `/v1/agents/sales/shares/${editor.id}`;

  assert.deepEqual(await seen(), [["mine", "write"]]);
  assert.deepEqual((await editor.call("GET", "/v1/flows")).items[0].agents, []);
  assertRefused(await editor.request("GET", "/v1/agents/sales"), 403, /not shared/);
  assertRefused(await change(), 403, /not shared/);

  await owner.call("PUT", share, { access: "read" });
  assert.deepEqual((await seen())[1], ["sales", "read"]);
  assertRefused(await change(), 403, /read-only/);

  await owner.call("PUT", share, { access: "write" });
  assert.equal((await change()).status, 200);

  await owner.call("DELETE", "/v1/agents/sales");
  await owner.call("PUT", "/v1/agents/sales", agent("sales"));
  assert.deepEqual(await seen(), [["mine", "write"]]);
});

test("a key limited to one agent reaches no other, and stops chatting once revoked", async () => {
  const key = await keyOf(server, owner, ["chat"], ["sales"]);
  const say = (to) =>
    key.request("POST", `/v1/agents/${to}/messages`, { customer: "c", id: "1", text: "hola" });
  assert.equal((await say("sales")).status, 200);
  assertRefused(await say("mine"), 403);
  await owner.call("DELETE", `/v1/keys/${key.id}`);
  await eventually(async () => assertRefused(await say("sales"), 401));
});

test("one account serves several workspaces, each with its own files", async () => {
  const { id } = await owner.call("POST", "/v1/workspaces", { name: "Second" });
  const inside = (person) =>
    person.request("GET", "/v1/flows", undefined, { "cauce-workspace": id });
  assert.deepEqual((await inside(owner)).body.items, []);
  assertRefused(
    await inside(signedIn(server, await signIn("admin@example.com"))),
    403,
    /not a member/,
  );
});

test("changing a password ends the other sessions", async () => {
  const [first, second] = [await signIn("used@example.com"), await signIn("used@example.com")];
  const change = { current: PASSWORD, password: "another long password" };
  const renewed = signedIn(
    server,
    await signedIn(server, first).request("PUT", "/v1/session/password", change),
  );
  assertRefused(await signedIn(server, second).request("GET", "/v1/flows"), 401);
  await renewed.call("GET", "/v1/flows");
});

test("ten wrong passwords stop even the right one, across a restart", async () => {
  for (let tries = 0; tries < 10; tries++)
    assertRefused(await signIn("admin@example.com", "wrong password"), 401);
  await server.restart();
  const refused = await signIn("admin@example.com");
  assertRefused(refused, 429, /too many wrong passwords/);
  assert.ok(Number(refused.headers.get("retry-after")) > 0);
  await owner.call("PUT", "/v1/accounts/admin@example.com/password", { password: PASSWORD });
  assert.equal((await signIn("admin@example.com")).status, 200);
});

test("public operations are limited by address", async () => {
  const accept = () =>
    nobody.request("POST", "/v1/invitations/accept", { token: "guess", password: PASSWORD });
  // Thirty a minute: twice that meets the limit even if a minute ends midway.
  const responses = await Promise.all(Array.from({ length: 61 }, accept));
  assert.deepEqual(new Set(responses.map(({ status }) => status)), new Set([404, 429]));
});

test("wrong keys are limited by address, and keys that work go on working there", async () => {
  const unused = await keyOf(server, client(server, { key: server.key }), ["read"]);
  const guess = (at) => server.request("GET", "/v1/flows", { key: `guess-${at}` });
  assertRefused(await guess(0), 401);
  let refused;
  // The count starts again with each minute.
  for (let at = 1; at < 200 && refused?.status !== 429; at++) refused = await guess(at);
  assertRefused(refused, 429);
  assert.ok(refused.headers.has("retry-after"));
  await unused.call("GET", "/v1/flows");
  await server.call("GET", "/v1/flows");
});
