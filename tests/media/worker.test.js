// The media Worker as it ships, on workerd.

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { request } from "node:http";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { after, test } from "node:test";
import { fileURLToPath } from "node:url";
import { deflateSync } from "node:zlib";
import { MEDIA_SOCKET, mediaConfig } from "../../server/config.js";
import { startWorkerd } from "../../server/workerd.js";
import { temporaryFolder } from "../support/server.js";
import { pdf } from "../support/pdf.js";

const dist = fileURLToPath(new URL("../../dist", import.meta.url));
const folder = temporaryFolder();
writeFileSync(join(folder, "media.capnp"), mediaConfig(MEDIA_SOCKET));
const { child } = await startWorkerd(join(folder, "media.capnp"), dist);
after(() => child.kill("SIGKILL"));

function post(path, file) {
  return new Promise((resolve, reject) => {
    const options = { socketPath: join(folder, MEDIA_SOCKET), method: "POST", path };
    const answered = async (response) => resolve([response.statusCode, await text(response)]);
    request(options, answered).on("error", reject).end(file);
  });
}

/** Draws digits as an ITF code: each pair is five bars woven with five spaces. */
function bars(digits) {
  const widths = "11331 31113 13113 33111 11313 31311 13311 11133 31131 13131".split(" ");
  const woven = ([bar, space]) => [...widths[bar]].map((run, at) => run + widths[space][at]);
  const runs = `1111${digits.match(/../g).flatMap(woven).join("")}311`;
  let x = 30;
  const draw = (run, at) => ((x += Number(run)), at % 2 ? "" : `${x - run} 20 ${run} 30 re f `);
  return [...runs].map(draw).join("");
}

const invoice = pdf(`BT /F 10 Tf 30 70 Td (Total: 51000) Tj ET ${bars("00123456789012")}`);

test("an invoice gives its text and the code drawn on it", async () => {
  const decoded = JSON.stringify({ text: "Total: 51000", codes: ["00123456789012"] });
  assert.deepEqual(await post("/attachment", invoice), [200, decoded]);
});

test("a table comes back in its stored form", async () => {
  const csv = "Zonas\r\nCP;Localidad;Precio\r\n0750;Ñandubay;15.000,50\r\n1425;Palermo;\r\n";
  const stored = new URL("../../crates/media/tests/fixtures/dataset-1.jsonl", import.meta.url);
  const answer = await post("/table", Buffer.from(csv, "latin1"));
  assert.deepEqual(answer, [200, readFileSync(stored, "utf8")]);
});

test("a bad file costs that file only", async () => {
  // The inner filter repeats each pair of bytes 128 times: a gigabyte in all.
  const runs = deflateSync(Buffer.alloc(16 << 20, Buffer.from([129, 32])));
  const bomb = pdf(runs, "/Filter[/FlateDecode/RunLengthDecode]");
  for (const [file, answer] of [
    [bomb, [422, "the file is damaged, or takes too much memory to read"]],
    ["%PDF-1.4 and no more", [422, "the PDF is damaged: its pages cannot be found"]],
    [Buffer.alloc((25 << 20) + 1), [413, "the file is larger than 25 MB"]],
  ]) {
    const [status, cause] = await post("/document", file);
    assert.deepEqual([status, JSON.parse(cause).en], answer);
    assert.deepEqual(await post("/document", invoice), [200, "Total: 51000"]);
  }
});

test("the module reaches nothing outside, and stops when its fuel runs out", () => {
  const module = new WebAssembly.Module(readFileSync(join(dist, "media/media.wasm")));
  assert.deepEqual(WebAssembly.Module.imports(module), []);
  const { exports } = new WebAssembly.Instance(module);
  const place = exports.reserve(invoice.length);
  new Uint8Array(exports.memory.buffer).set(invoice, place);
  exports.fuel.value = 100_000n;
  assert.throws(exports.attachment, WebAssembly.RuntimeError);
  assert.equal(exports.fuel.value, 0n);
});
