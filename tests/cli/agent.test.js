// The commands that run an agent: chat, route and eval.

import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { test } from "node:test";
import { workspace } from "../support/cli.js";

const LOOPBACK = ["--allow-net", "127.0.0.1"];
const ANA = {
  name: "Ana",
  pay_link: "https://example.com/p",
  invoices: [{ status: "overdue", amount: 10 }],
};

/** Serves what `answer` gives as JSON; with nothing, it never answers. */
async function serve(t, answer) {
  const requests = [];
  const server = createServer(async (request, response) => {
    requests.push({ url: request.url, headers: request.headers, body: await text(request) });
    const body = answer(requests.at(-1));
    if (body) response.setHeader("content-type", "application/json").end(JSON.stringify(body));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close().closeAllConnections());
  return { url: `http://127.0.0.1:${server.address().port}`, requests };
}

function useTool(write, tool) {
  write("tools/get_customer.json", JSON.stringify(tool));
}

const completion = (content) => ({
  choices: [{ message: { content: JSON.stringify(content) }, finish_reason: "stop" }],
  usage: { prompt_tokens: 7, completion_tokens: 3 },
});

test("route prints one line for each line, however the input was saved", async (t) => {
  const input = Buffer.concat([
    Buffer.from("\ufeffno tengo internet\r\n\r\nreceta de milanesas\n"),
    Buffer.from("pagué dos veces por error", "latin1"),
  ]);
  const { stdout } = await workspace(t).pipe(input, ["route"]);
  assert.equal(stdout, "no-internet\n-\n-\nduplicate-payment\n");
});

test("chat calls a tool with a secret from the environment, and shows the trace", async (t) => {
  const { pipe, write } = workspace(t);
  const api = await serve(t, ({ headers }) => ({ ...ANA, name: headers["x-key"] }));
  const headers = { "X-Key": "{{secrets.BILLING}}" };
  useTool(write, { kind: "http", url: `${api.url}/customers/{{dni}}`, headers });
  const [input, env] = ["no tengo internet\n36647595\n/trace\n", { BILLING: "key-0123456789" }];

  const refused = await pipe(input, ["chat"], env);
  assert.match(refused.stderr, /allow it with --allow-net 127.0.0.1/);
  assert.match((await pipe(input, ["chat", ...LOOPBACK])).stderr, /secret `BILLING` is not set/);
  assert.equal(api.requests.length, 0);

  const { stdout } = await pipe(input, ["chat", ...LOOPBACK], env);
  assert.match(stdout, /\[secret\], hay 1 factura[^]*lookup:ok \(200\)/);
  assert.deepEqual(
    [api.requests[0].url, api.requests[0].headers["x-key"]],
    ["/customers/36647595", env.BILLING],
  );
});

test("a write that hangs is sent once, and the ticket says so", async (t) => {
  const { pipe, write } = workspace(t);
  const api = await serve(t, () => undefined);
  useTool(write, { kind: "http", method: "POST", url: api.url, timeoutMs: 1500 });
  const { stdout } = await pipe("no tengo internet, dni 36647595", ["chat", "--json", ...LOOPBACK]);
  assert.equal(JSON.parse(stdout).ticket.writes[0].status, null);
  assert.deepEqual(
    api.requests.map(({ body }) => body),
    ['{"dni":"36647595"}'],
  );
});

test("chat reads datasets and attachments, and lets time pass", async (t) => {
  const { pipe, write, edit } = workspace(t);
  write("data/clientes.csv", Buffer.from("dni;nombre\r\n012345678;Muñoz\r\n", "latin1"));
  write("nota.txt", "Titular: DNI 012345678");
  useTool(write, { kind: "dataset", dataset: "clientes" });
  edit("flows/no-internet.json", '"object"', '"list"');
  edit(
    "flows/no-internet.json",
    "Tu cuenta está al día",
    '{{customer | each:\\"{{item.nombre}}\\" | first}}',
  );
  const { stdout } = await pipe("no tengo internet\n/attach nota.txt\n/wait 10\nhola", ["chat"]);
  assert.match(stdout, /Muñoz\. Contame[^]*ticket: no_connection_account_ok[^]*a person has/);
});

test("a model named on the command line routes, with its key from the environment", async (t) => {
  const model = await serve(t, () =>
    completion({ flow: "payment-link", values: [], act: "answer" }),
  );
  const args = ["route", "--model", "small", "--base-url", `${model.url}/v1`, ...LOOPBACK];
  const { stdout } = await workspace(t).pipe("les debo plata", args, { CAUCE_MODEL_KEY: "k-1" });
  assert.deepEqual(
    [stdout, model.requests[0].headers.authorization],
    ["payment-link\n", "Bearer k-1"],
  );
});

const lines = (rows) => rows.map((row) => JSON.stringify(row)).join("\r\n");

test("eval scores routing and values, and lists the mistakes", (t) => {
  const { cauce, write } = workspace(t);
  write(
    "cases.jsonl",
    lines([
      { text: "no tengo internet", flow: "no-internet" },
      { text: "quiero pagar la factura", flow: "duplicate-payment" },
      { text: "receta de milanesas", flow: null },
      { text: "1.500,50", type: "number", value: 1500.5 },
      { text: "mañana", type: "date", now: "2027-03-10T22:30:00", value: "2027-03-10" },
      { text: "ni idea", type: "document", value: "30111222" },
      { text: "no sé", type: "boolean", value: null },
    ]),
  );
  const report = JSON.parse(cauce("eval", "cases.jsonl", "--workspace", ".", "--json").stdout);
  assert.deepEqual(report.routing, {
    inScope: { right: 1, of: 2 },
    outOfScope: { right: 1, of: 1 },
    ties: 0,
  });
  assert.deepEqual(report.values, { right: 1, wrong: 1, missed: 1, blank: 1 });
  assert.match(
    cauce("eval", "cases.jsonl", "--workspace", ".").stdout,
    /mean +75.0%[^]*1 × duplicate-payment → payment-link/,
  );
});

test("eval says when a model's score is really the built-in reader's", async (t) => {
  const { pipe, write } = workspace(t);
  const answers = [
    { flow: "form", values: [{ name: "city", value: "Rosario" }], act: "answer" },
    "?",
  ];
  const model = await serve(t, () => completion(answers.shift()));
  const row = { text: "a rosario", slots: [{ name: "city" }], values: { city: "rosario" } };
  write("cases.jsonl", lines([row, row]));
  const args = ["eval", "cases.jsonl", "--model", "small", "--base-url", model.url, ...LOOPBACK];
  assert.match(
    (await pipe("", args)).stdout,
    /right +50.0%[^]*2 calls, 14 \+ 6 tokens[^]*took over in 1 case/,
  );
});

test("eval points at a bad case", (t) => {
  const { cauce, write } = workspace(t);
  const error = (content) => {
    write("cases.jsonl", content);
    const { status, stderr } = cauce("eval", "cases.jsonl", "--workspace", ".");
    assert.equal(status, 1);
    return stderr;
  };
  assert.match(
    error('{"text": "a"}\n\n{"text": "b", "intnet": "c"}'),
    /cases.jsonl:3:15[^]*`intent`/,
  );
  assert.match(error('{"text": "a", "flow": "pay"}'), /case 1: the agent has no flow `pay`/);
  assert.match(error("\n"), /has no cases/);
});

test("eval reads cases as a list, or on lines with any ending", (t) => {
  const { cauce, write } = workspace(t);
  const rows = [12, 34].map((value) => ({ text: `${value}`, type: "number", value }));
  for (const [name, content] of [
    ["list.json", JSON.stringify(rows, null, 2)],
    ["list.jsonl", JSON.stringify(rows)],
    ["returns.jsonl", rows.map((row) => JSON.stringify(row)).join("\r")],
  ]) {
    write(name, content);
    assert.equal(JSON.parse(cauce("eval", name, "--json").stdout).values.right, 2, name);
  }
});

test("chat says why a dataset could not be read", async (t) => {
  const { pipe, write } = workspace(t);
  write("data/clientes.csv", "dni,dni\n1,2\n");
  useTool(write, { kind: "dataset", dataset: "clientes" });
  const { stderr } = await pipe("no tengo internet\n30111222\n", ["chat"]);
  assert.match(stderr, /cannot read .*clientes\.csv.*two columns/);
});
