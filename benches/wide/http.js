// The HTTP API, the channels and MCP. Each figure is the CPU of all the server's processes.

import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { conversationId, exchange } from "../../tests/channels/workspace.js";
import { Chatwoot } from "../../tests/mocks/chatwoot.js";
import { Telegram } from "../../tests/mocks/telegram.js";
import { Twilio } from "../../tests/mocks/twilio.js";
import { WhatsApp } from "../../tests/mocks/whatsapp.js";
import { eventually, temporaryFolder } from "../../tests/support/server.js";
import { AGENT } from "./inputs.js";
import { crowd, having, onServer, regular, served } from "./served.js";
import { assertSays, assertSound } from "./world.js";

const AT_ONCE = 16;

const items = async (server, path, count) =>
  assert.equal((await server.call("GET", path)).items.length, count);

function saveDocument({ files }, server) {
  const text = `${files["knowledge/manual-0.md"]}\n${randomUUID()}`;
  return server.call("PUT", "/v1/knowledge/manual-0.md", text);
}

async function publish(world, server) {
  const { file } = world.nextTopic();
  await server.call("PUT", `/v1/flows/${file.id}`, { ...file, examples: [...file.examples, "x"] });
  assertSound(await server.call("POST", `/v1/flows/${file.id}/publish`));
}

/** A change that the router has nothing to learn from. */
async function reword(world, server) {
  const { id } = world.account.file;
  await warm(world, server);
  await server.call("PATCH", `/v1/flows/${id}`, {
    patch: { nodes: { failed: { message: randomUUID() } } },
  });
  assertSound(await server.call("POST", `/v1/flows/${id}/publish`));
}

/** A customer whose run holds the large response. */
async function holder(world, server) {
  const customer = randomUUID();
  await server.turn(world.account, customer);
  return customer;
}

const question = (server, world) => server.turn(world.nextPassage());
const warm = (world, server) => question(server, world);

export const http = {
  "workspace: push and publish": async (world) => (await world.get(served)).pushMs,
  "workspace: pull": onServer(async (server, { size }) => {
    const { stdout } = await server.cauce(["pull"], { folder: temporaryFolder() });
    assert.match(stdout, new RegExp(`f${size.flows - 1}.json`));
  }),
  "workspace: first answer after a start": onServer(question, (_, server) => server.restart()),
  [`workspace: ${AT_ONCE} at once after a start`]: onServer(
    (server, world) => Promise.all(Array.from({ length: AT_ONCE }, () => question(server, world))),
    (_, server) => server.restart(),
  ),
  "nodes: save and check": onServer(async (server, { large }) =>
    assertSound(await server.call("PUT", "/v1/flows/large", large.file)),
  ),
  "flows: a turn": onServer((server, world) => server.turn(world.nextTopic()), warm),
  "flows: save and publish one": onServer((server, world) => publish(world, server)),
  "flows: first answer after that": onServer(question, publish),
  "flows: the same, with no example changed": onServer(question, reword),
  "flows: list them": onServer((server, { agent }) =>
    items(server, "/v1/flows?limit=500", Math.min(500, agent.flows.length)),
  ),
  "passages: a turn": onServer(question, warm),
  "passages: save a document": onServer((server, world) => saveDocument(world, server)),
  "passages: first answer after that": onServer(question, saveDocument),
  "bytes: a turn": onServer((server, { account }) => server.turn(account), warm),
  "bytes: the next turn": onServer(
    (server, _, customer) => server.turn({ say: "sí", answer: "Gracias, Ana." }, customer),
    holder,
  ),
  "bytes: read that conversation": onServer(
    (server, _, customer) =>
      items(server, `/v1/conversations/${conversationId("api", customer, AGENT)}/entries`, 1),
    holder,
  ),
  "rows: save the dataset": onServer((server, { zones }) =>
    server.call("PUT", "/v1/datasets/zones", zones.csv),
  ),
  "rows: first lookup after that": onServer(
    (server, { zones }, customer) => server.turn({ say: zones.code, answer: zones.zone }, customer),
    async ({ zones }, server) => {
      const customer = randomUUID();
      await server.call("PUT", "/v1/datasets/zones", `${zones.csv}\n-1;${customer};;`);
      return server.turn(zones, customer).then(() => customer);
    },
  ),
  "messages: two more turns, with a lookup": onServer(
    (_server, _world, { turn }) => turn().then(turn),
    having(regular),
  ),
  "messages: the same, asleep": onServer(
    (_server, _world, { turn }) => turn().then(turn),
    async (world, server) => {
      const [customer, { zones }, other] = [await world.get(regular), world, randomUUID()];
      await server.restart();
      await server.turn(zones, other);
      await server.turn({ say: zones.code, answer: zones.zone }, other);
      return customer;
    },
  ),
  "messages: read a page": onServer(
    (server, _, { conversation }) =>
      items(server, `/v1/conversations/${conversation}/entries`, 100),
    having(regular),
  ),
  "messages: replay their runs": onServer(async (server, { size }) => {
    const { stdout } = await server.cauce(["replay", "flows/zone.json", "--json"]);
    const { runs, changed } = JSON.parse(stdout);
    assert.ok(runs > size.messages / 4 && changed === 0, stdout);
  }, having(regular)),
  "conversations: a page": onServer(
    (server) => items(server, "/v1/conversations", 100),
    having(crowd),
  ),
  "conversations: the latest that a person has": onServer(
    (server) => items(server, `/v1/conversations?agent=${AGENT}&status=human&limit=1`, 1),
    having(crowd),
  ),
};

function channelTurn(Mock) {
  const id = Mock.name.toLowerCase();
  async function connected(world) {
    const [server, mock] = [await world.get(served), await new Mock().start()];
    world.onClose(mock.stop);
    mock.webhookUrl = `${server.url}/channels/main/${id}`;
    await server.install({ secrets: mock.secrets });
    const channel = { format: 1, agent: AGENT, service: mock.service, burstMs: 0 };
    await server.call("PUT", `/v1/channels/${id}`, channel);
    await warm(world, server);
    return mock;
  }
  return onServer(async (_, world, mock) => {
    const { say, answer } = world.nextPassage();
    assertSays({ messages: [await exchange(mock, mock.nextId(), say)] }, answer);
  }, having(connected));
}

async function webChat(world) {
  const server = await world.get(served);
  const service = { kind: "web", origins: [server.url] };
  await server.call("PUT", "/v1/channels/web", { format: 1, agent: AGENT, burstMs: 0, service });
  await warm(world, server);
  return (method, key, body) =>
    server.request(method, "/channels/main/web/messages", { key, body });
}

export const channels = {
  "workspace: WhatsApp, webhook to reply": channelTurn(WhatsApp),
  "workspace: Telegram": channelTurn(Telegram),
  "workspace: Twilio": channelTurn(Twilio),
  "workspace: Chatwoot": channelTurn(Chatwoot),
  "workspace: web chat": onServer(async (_, world, request) => {
    const [visitor, { say, answer }] = [randomUUID(), world.nextPassage()];
    await request("POST", visitor, { id: "1", text: say });
    const read = async () => ({ messages: (await request("GET", visitor)).body.items });
    await eventually(async () => assertSays(await read(), answer));
  }, having(webChat)),
};

async function connector(world) {
  const [server, client] = [await world.get(served), new Client({ name: "bench", version: "1" })];
  const requestInit = { headers: { authorization: `Bearer ${server.key}` } };
  const url = new URL("/mcp", server.url);
  await client.connect(new StreamableHTTPClientTransport(url, { requestInit }));
  world.onClose(() => client.close());
  return async (name, input) => {
    const { isError, content } = await client.callTool({ name, arguments: input });
    assert.ok(!isError, content[0].text);
    return JSON.parse(content[0].text);
  };
}

const tool = (work) => onServer((_, world, use) => work(use, world), having(connector));

export const mcp = {
  "nodes: edit_flow": tool(async (use) => {
    const patch = { nodes: { skip0: { template: randomUUID() } } };
    assertSound(await use("edit_flow", { flow: "large", patch }));
  }),
  "nodes: simulate_flow": tool(async (use, { scenario }) =>
    assertSays((await use("simulate_flow", { flow: "large", scenario })).turns.at(-1), "Listo."),
  ),
  "flows: check_flow": tool(async (use, world) =>
    assertSound(await use("check_flow", { flow: world.nextTopic().file.id })),
  ),
};
