// `cauce push` and `cauce pull`.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { cpSync, globSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { after, test } from "node:test";
import { fileURLToPath } from "node:url";
import { startServer, temporaryFolder } from "../support/server.js";
import { calling, flow, saying, texts } from "./support.js";

const server = await startServer();
after(() => server.stop());

const CAUCE = fileURLToPath(new URL("../../dist/bin/cauce", import.meta.url));
const env = {
  CAUCE_URL: server.url,
  CAUCE_API_KEY: server.key,
  BILLING: "sk-from-the-environment",
};
function run(status, ...args) {
  const { status: actual, stdout, stderr } = spawnSync(CAUCE, args, { env, encoding: "utf8" });
  assert.equal(actual, status, stdout + stderr);
  return stdout + stderr;
}

const folder = temporaryFolder();
cpSync(new URL("../../examples/isp", import.meta.url), folder, { recursive: true });
const write = (name, file) => writeFileSync(`${folder}/flows/${name}.json`, JSON.stringify(file));
const here = (name) =>
  JSON.parse(readFileSync(`${folder}/flows/${name}.json`, "utf8")).nodes.first.template;
const there = async (id) => (await server.call("GET", `/v1/flows/${id}`)).nodes.first.template;

test("pushing saves drafts; with --publish they serve, subflows first; pushing again does nothing", async () => {
  write("a", flow("a-parent", { first: { type: "subflow", flow: "note", next: "done" } }));
  write("note.flow", saying("note", "uno"));
  run(0, "push", folder);
  assert.ok((await server.call("GET", "/v1/flows")).items.every(({ version }) => version === null));

  assert.match(run(0, "push", folder, "--publish", "--secret", "BILLING"), /a-parent as version 1/);
  assert.equal((await server.call("GET", "/v1/secrets")).items[0].id, "BILLING");
  assert.match(texts(await server.say("isp", "ana", "no tengo internet")).join(), /DNI/);
  assert.match(run(0, "push", folder, "--publish"), /^0 of \d+ files pushed\n$/);
});

test("pulling into an empty folder gives the same bytes", () => {
  mkdirSync(`${folder}/data`, { recursive: true });
  writeFileSync(
    `${folder}/data/zonas.csv`,
    Buffer.from("cp;ciudad\r\n0042;Jun\xedn\r\n", "latin1"),
  );
  run(0, "push", folder);
  const copy = `${temporaryFolder()}/new`;
  run(0, "pull", copy);
  const contents = (root) => globSync(`${root}/*/*`).map((path) => readFileSync(path, "latin1"));
  assert.deepEqual(contents(copy).sort(), contents(folder).sort());
  assert.equal(globSync(`${copy}/data/zonas.csv`).length, 1);
});

test("a change on one side is never replaced by the other's older file", async () => {
  await server.call("PUT", "/v1/flows/note", saying("note", "dos"));
  assert.match(run(0, "push", folder, "--publish"), /kept flows\/note/);
  assert.equal((await server.call("GET", "/v1/flows?id=note")).items[0].version, 1);
  run(0, "pull", folder);
  assert.equal(here("note.flow"), "dos");

  write("note.flow", saying("note", "tres"));
  assert.match(run(0, "pull", folder), /kept flows\/note/);
  run(0, "push", folder);
  assert.equal(await there("note"), "tres");
});

test("a change on both sides transfers nothing until forced", async () => {
  await server.call("PUT", "/v1/flows/note", saying("note", "de allá"));
  write("note.flow", saying("note", "de acá"));
  write("extra", saying("extra", "Hola"));
  for (const command of ["push", "pull"]) assert.match(run(1, command, folder), /flows\/note/);
  assert.deepEqual([here("note.flow"), await there("note")], ["de acá", "de allá"]);
  assert.equal((await server.request("GET", "/v1/flows/extra")).status, 404);
  run(0, "push", folder, "--force");
  assert.equal(await there("note"), "de acá");
});

test("a file that cannot be read stops the push before it starts, and errors stop publishing", async () => {
  write("extra", saying("extra", "Cambiado"));
  writeFileSync(`${folder}/flows/z.json`, '{"format": 1,\n "id": "z", "node": {}}');
  assert.match(run(1, "push", folder), /z\.json:2:/);
  assert.equal(await there("extra"), "Hola");

  write("z", calling("z", "absent"));
  assert.match(run(1, "push", folder, "--publish"), /absent.*z\.json:1:/s);
});

test("a flow saved as UTF-16 is pushed once", async () => {
  const text = `\ufeff${JSON.stringify(saying("z", "Mañana"))}`;
  writeFileSync(`${folder}/flows/z.json`, text, "utf16le");
  run(0, "push", folder);
  assert.equal(await there("z"), "Mañana");
  await server.call("PUT", "/v1/flows/z", Buffer.from(text, "utf16le"));
  assert.match(run(0, "push", folder), /^0 of/);
});

test("the first format of the record of what was in step still reads", () => {
  const other = temporaryFolder();
  const record = readFileSync(new URL("fixtures/sync-1.json", import.meta.url), "utf8");
  for (const inner of [".cauce", "skills"]) mkdirSync(`${other}/${inner}`);
  writeFileSync(
    `${other}/.cauce/sync.json`,
    record.replace("https://support.example.com", server.url),
  );
  writeFileSync(`${other}/skills/mudanza.md`, "An older text");
  assert.match(run(0, "push", other), /kept skills\/mudanza/);
});

test("a wrong key or an unset secret is named", () => {
  assert.match(run(1, "pull", folder, "--key", "wrong"), /unknown, expired or revoked/);
  assert.match(
    run(1, "push", folder, "--secret", "NOT_SET_ANYWHERE"),
    /NOT_SET_ANYWHERE is not set/,
  );
});

test("a file that the server would not take is refused before anything changes", async () => {
  for (const [path, text, cause] of [
    ["channels/web.json", '{"format": 1, "agent": "isp"}', /web\.json.*missing field `service`/s],
    ["data/tarifas.csv", "plan,plan\n1,2\n", /tarifas\.csv.*two columns/s],
    ["knowledge/vacío.md", " \n", /vacío\.md.*has no text/s],
    ["knowledge/precios #2.md", "Hola", /#2\.md.*letters, digits and/s],
    ["knowledge/largo.md", "a".repeat(3 << 20), /largo\.md.*split the document/s],
  ]) {
    const root = temporaryFolder();
    for (const [name, content] of [
      ["data/antenas.csv", "id,zona\n1,sur\n"],
      [path, text],
    ]) {
      mkdirSync(dirname(`${root}/${name}`), { recursive: true });
      writeFileSync(`${root}/${name}`, content);
    }
    cpSync(`${folder}/agents`, `${root}/agents`, { recursive: true });
    const before = await server.call("GET", "/v1/secrets");
    assert.match(run(1, "push", root, "--force", "--secret", "BILLING"), cause);
    assert.deepEqual(await server.call("GET", "/v1/secrets"), before);
    assert.deepEqual((await server.call("GET", "/v1/datasets?id=antenas")).items, []);
  }
});
