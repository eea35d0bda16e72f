// What each target starts from: the project's own cases, the mocks' webhooks and a recording.

import { readFileSync } from "node:fs";
import { Chatwoot } from "../tests/mocks/chatwoot.js";
import { Telegram } from "../tests/mocks/telegram.js";
import { Twilio } from "../tests/mocks/twilio.js";
import { WhatsApp } from "../tests/mocks/whatsapp.js";
import { decode, FRAME, SPEECH, toPcm, wav } from "../tests/voice/support/audio.js";

const cases = (name) =>
  JSON.parse(readFileSync(new URL(`../tests/cases/${name}`, import.meta.url), "utf8"));

const templates = cases("templates.json");
const runs = ["check.json", "runs.json", "runs-extended.json"].flatMap(cases);
const flowOf = ({ flow }) => (typeof flow === "string" ? cases(flow) : flow);

const CONDITIONS = [
  { var: "a", op: "some", where: { var: "item.b", op: "before", value: "today-30d" } },
  { not: { var: "a | map:b | join", op: "matches", value: "^\\d+-" } },
  { or: [{ var: "c | times:c", op: "lt", value: "{{c}}" }] },
];

function webhooks(Mock) {
  const mock = Object.assign(new Mock(), { webhookUrl: "https://example.com/hook" });
  const file = { name: "router.png", mediaType: "image/png", bytes: Buffer.alloc(1) };
  return [mock.text(1, "no tengo señal"), mock.attach(1, file)].map(({ body }) => String(body));
}

const sound = SPEECH.subarray(4 * FRAME, 8 * FRAME);
const audioSocket = (kind, bytes) => Buffer.from([kind, bytes.length >> 8, bytes.length, ...bytes]);

export const SEEDS = {
  json: [...templates.map(({ data }) => data), '"\\ud83d\\ude00\\n\\u00f1"', "-1.50e+21"],
  template: [
    ...templates.map(({ template, data, locale }) => ({ template, data, locale })),
    ...CONDITIONS.map((condition) => ({ condition, data: { a: [{ b: "2027-03-01" }], c: 1.5 } })),
  ],
  pattern: [
    "^(\\d{2})-?(\\d{8})-?(\\d)$\n20-36647595-1\n$2",
    "(?<word>[a-zñ]+)\\s\\k<word>\\b\nel el año\n$<word>$`$'",
    "(?<=\\$)\\d+(?!,)|[^\\W\\d]{2,}?\n$15 y 😀\n$$$&",
    "(?:(a)|b*)+\\1\\B\\u00f1\\x41\\cJ.\naabñA\n$1",
  ],
  flow: runs.map((row) => ({ flow: flowOf(row), scenario: row.scenario })),
  values: [
    ...runs.flatMap(({ scenario }) => scenario?.turns.flatMap(({ say }) => say ?? []) ?? []),
    "dos millones quinientos mil con cincuenta, o $1.500,50",
    "el lunes que viene, pasado mañana, hace 3 días o el 5 de marzo de 2027",
    "ana punto paz arroba example punto com, +54 9 11 5555-0001",
    "twenty one thousand and five, on March 3rd, in 2 weeks",
    "# Título\n\n- meu CPF é 123.456.789-09, não https://example.com/a",
  ],
  webhook: [WhatsApp, Telegram, Twilio, Chatwoot].flatMap(webhooks),
  audio: [
    { event: "media", media: { track: "inbound", payload: sound.toString("base64") } },
    { event: "dtmf", dtmf: { digit: "5" } },
    { event: "mark", mark: { name: "1" } },
    { event: "stop" },
    { digit: "#" },
    { mark: 1 },
    Buffer.concat([
      audioSocket(0x01, Buffer.alloc(16)),
      audioSocket(0x10, toPcm(decode(sound))),
      audioSocket(0x03, Buffer.from("5")),
      audioSocket(0x00, []),
    ]),
    wav(decode(sound)),
  ],
};
