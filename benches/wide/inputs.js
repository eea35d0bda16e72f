// A seeded workspace of any size, with the answers that it must give.

/** At scale 1. */
export const SIZES = {
  nodes: 500,
  flows: 200,
  bytes: 5_000_000,
  passages: 10_000,
  rows: 100_000,
  messages: 10_000,
  conversations: 100_000,
};

export const AGENT = "wide";
const PASSAGES_PER_DOCUMENT = 10;
const SYLLABLES = [..."bcdfglmnprstvz"].flatMap((first) => [..."aeiou"].map((it) => first + it));
const OPENINGS = ["quiero", "necesito", "¿cómo hago para", "hola, no puedo", "me ayudan a"];
const VERBS = "cambiar revisar activar renovar mover ampliar pausar reclamar".split(" ");
const LINKS = "de la que el en y los con para una por".split(" ");

const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));

let state;
const random = () => (state = (state * 48271) % 0x7fffffff) / 0x7fffffff;
const below = (limit) => Math.floor(random() * limit);
const any = (items) => items[below(items.length)];

/** A different word for each number. */
function word(number) {
  const rest = Math.floor(number / SYLLABLES.length);
  return (rest ? word(rest) : "") + SYLLABLES[number % SYLLABLES.length];
}

/** As in real prose, a few words are very common and most are rare. */
function prose(length) {
  const one = () => (random() < 0.4 ? any(LINKS) : word(5000 + Math.floor(20_000 ** random())));
  return times(length, one).join(" ");
}

/** A word that `prose` never uses, and whose stem no other has. */
const rare = (number) => `${word(400_000 + number * 7919)}x`;

function flow(id, when, variables, nodes) {
  const examples = OPENINGS.map((opening) => `${opening} ${when}`);
  const start = { type: "start", next: Object.keys(nodes)[0] };
  const ends = { end: { type: "end" }, failed: { type: "escalate", reason: "failed" } };
  return { format: 1, id, when, examples, variables, nodes: { start, ...nodes, ...ends } };
}

const reply = (template, next) => ({ type: "reply", template, wait: false, next });
const collect = (variable, prompt, obtained, more) => {
  return { type: "collect", variable, prompt, obtained, missing: "failed", ...more };
};
const action = (tool, params, saveAs, ok) => {
  return { type: "action", tool, params, saveAs, ok, error: "failed" };
};

/** Menus of ten nodes, one after another. Choosing "Seguir" in each ends with "Listo.". */
function menus(id, when, count) {
  const [variables, nodes] = [{ found: { type: "object" } }, {}];
  for (let at = 0; at < count; at++) {
    const [choice, amount] = [`choice${at}`, `amount${at}`];
    const next = at + 1 < count ? `menu${at + 1}` : "last";
    const options = ["Seguir", "Consultar", "Pagar"].map((label) => ({ label, value: label }));
    const branch = (id, variable, op, value) => ({
      id,
      if: { var: variable, op, value },
      next: id,
    });
    const decide = (otherwise, ...branches) => ({
      type: "condition",
      branches,
      default: otherwise,
    });
    Object.assign(variables, { [choice]: { type: "text" }, [amount]: { type: "number" } });
    Object.assign(nodes, {
      [`menu${at}`]: collect(choice, `¿${id} ${at}: ${prose(6)}?`, `which${at}`, { options }),
      [`which${at}`]: decide(
        `skip${at}`,
        branch(`call${at}`, choice, "eq", "Consultar"),
        branch(`ask${at}`, choice, "eq", "Pagar"),
      ),
      [`skip${at}`]: reply(`${prose(12)}.`, next),
      [`call${at}`]: action("ping", { about: `{{${choice} | lower}}` }, "found", `tell${at}`),
      [`tell${at}`]: reply(`{{found.name}}, ${prose(10)}.`, next),
      [`ask${at}`]: collect(amount, `¿${prose(5)}?`, `limit${at}`),
      [`limit${at}`]: decide(`paid${at}`, branch(`over${at}`, amount, "gt", 1000 + below(9000))),
      [`over${at}`]: { type: "escalate", reason: "large_amount", attach: [amount] },
      [`paid${at}`]: reply(`\${{${amount} | money}}: ${prose(8)}.`, `thank${at}`),
      [`thank${at}`]: reply(`${prose(4)}.`, next),
    });
  }
  const whole = flow(id, when, variables, { ...nodes, last: reply("Listo.", "end") });
  return { ...whole, maxTurns: 4 * count + 4 };
}

/** A flow, the message that starts it, and its first question. */
function topic(file) {
  const asks = Object.values(file.nodes).find(({ prompt }) => prompt).prompt;
  return { file, say: `buenas tardes, quisiera ${file.when} por favor`, answer: asks };
}

function response(bytes) {
  const invoices = [];
  for (let size = 0; size < bytes; size += JSON.stringify(invoices.at(-1)).length + 1) {
    const lines = times(1 + below(3), () => ({ detail: `Año "${prose(4)}"`, cents: below(1e6) }));
    invoices.push({ id: `F-${invoices.length}`, status: any(["overdue", "paid"]), lines });
  }
  const count = invoices.filter(({ status }) => status === "overdue").length;
  const template = "Hay {{found.invoices | where:status=overdue | count}} impagas.";
  const variables = { found: { type: "object" }, wants: { type: "boolean" } };
  const file = flow("account", "ver mis facturas", variables, {
    call: action("account", {}, "found", "ask"),
    ask: collect("wants", template, "tell"),
    tell: reply("Gracias, {{found.name}}.", "end"),
  });
  const body = JSON.stringify({ name: "Ana", invoices });
  return { ...topic(file), answer: `Hay ${count} impagas.`, template, body };
}

function dataset(rows) {
  const lines = times(rows, (at) => `${at};${prose(3)};Zona ${at % 97};${below(1e4)},50`);
  const variables = { code: { type: "number" }, found: { type: "list" } };
  const file = flow("zone", "consultar cobertura", variables, {
    ask: collect("code", "¿Código?", "call"),
    call: action("zones", { code: "{{code}}" }, "found", "tell"),
    tell: reply("{{found | first | get:zone}}", "end"),
  });
  const csv = `code;street;zone;price\n${lines.join("\n")}`;
  return { ...topic(file), csv, code: String(rows - 1), zone: `Zona ${(rows - 1) % 97}` };
}

function passage(at) {
  const [subject, answer] = [`${rare(1000 + at)} ${rare(1e6 + at)}`, `Dato ${at}.`];
  const text = `${answer} El ${subject} ${prose(30)}. Y ${prose(35)}.`;
  return { text: `## ${prose(3)}\n\n${text}\n`, say: `¿qué es el ${subject}?`, answer };
}

/** `api` is the address of the service that the tools call. */
export function generate(scale, api) {
  state = 2027;
  const size = Object.fromEntries(Object.entries(SIZES).map(([name, it]) => [name, it * scale]));
  const large = topic(menus("large", "recorrer todos los trámites", size.nodes / 10));
  const topics = times(size.flows, (at) =>
    topic(menus(`f${at}`, `${any(VERBS)} ${rare(at)}`, 1 + below(3))),
  );
  const [account, zones] = [response(size.bytes), dataset(size.rows)];
  const passages = times(size.passages, passage);
  const documents = times(size.passages / PASSAGES_PER_DOCUMENT, (at) => {
    const own = passages.slice(at * PASSAGES_PER_DOCUMENT, (at + 1) * PASSAGES_PER_DOCUMENT);
    return [`manual-${at}.md`, `# ${prose(2)}\n\n${own.map(({ text }) => text).join("\n")}`];
  });
  const flows = [large, account, zones, ...topics].map(({ file }) => file);
  const agent = {
    format: 1,
    id: AGENT,
    name: "Soporte",
    locale: "es-AR",
    timeZone: "America/Argentina/Buenos_Aires",
    flows: flows.map(({ id }) => id),
    knowledge: documents.map(([name]) => name),
  };
  const turns = [{ say: large.say }, ...times(size.nodes / 10, () => ({ say: "Seguir" }))];
  const test = ({ file, say, answer }) => {
    return { flow: file.id, turns: [{ say, expect: { messages: [answer] } }] };
  };
  const json = {
    [`agents/${AGENT}`]: agent,
    "tools/ping": { kind: "http", url: `${api}/ping/{{about}}`, sample: { name: "Ana" } },
    "tools/account": { kind: "http", url: `${api}/account` },
    "tools/zones": { kind: "dataset", dataset: "zones" },
    ...Object.fromEntries(flows.map((it) => [`flows/${it.id}`, it])),
    ...Object.fromEntries(topics.map((it) => [`tests/${it.file.id}`, test(it)])),
  };
  const files = Object.fromEntries([
    ...Object.entries(json).map(([path, it]) => [`${path}.json`, JSON.stringify(it, null, 2)]),
    ...documents.map(([name, text]) => [`knowledge/${name}`, text]),
    ["data/zones.csv", zones.csv],
  ]);
  return { size, files, agent, large, scenario: { turns }, topics, account, zones, passages };
}

/** Gives a list's items in a scattered order, for ever. */
export function scattered(items) {
  let turn = 0;
  return () => items[(++turn * 7919) % items.length];
}
