// The editor's changes to a flow, with the engine as the judge of what they mean.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { check, parse, simulate } from "cauce";
import { build } from "esbuild";

const MODULES = ["difference", "edits", "geometry", "lanes", "layout", "outputs", "variables"];
const { outputFiles } = await build({
  stdin: {
    contents: MODULES.map((name) => `export * from "./${name}";`).join(""),
    resolveDir: fileURLToPath(new URL("../../www/src/flows/model", import.meta.url)),
  },
  bundle: true,
  format: "esm",
  write: false,
});
const model = await import(`data:text/javascript,${encodeURIComponent(outputFiles[0].text)}`);

const read = (name) => parse(readFileSync(new URL(`../cases/${name}`, import.meta.url), "utf8"));
const cases = read("runs.json").map((it) => ({
  ...it,
  flow: typeof it.flow === "string" ? read(it.flow) : it.flow,
}));

const said = (flow, scenario) =>
  simulate(flow, scenario).turns.map(({ messages, status, reason, calls }) => ({
    messages: messages.map(({ text }) => text),
    status,
    reason,
    calls,
  }));
const codes = (flow) => check(flow).problems.map(({ code }) => code);

function random(seed) {
  return (below) => (seed = (seed * 48271) % 2147483647) % below;
}

test("each node shows the outputs that the engine wants connected", () => {
  const types = "start collect extract action condition reply set subflow escalate delegate end";
  const timed = ["collect", "reply"].map((type) => ({ type, timeoutMinutes: 5 }));
  for (const node of [
    ...types.split(" ").map((type) => model.blankNode(type, "branch")),
    ...timed,
  ]) {
    const wanted = check({ format: 1, id: "one", nodes: { node } }).problems.filter(
      ({ code }) => code === "unconnected_output",
    );
    assert.deepEqual(
      model.outputsOf(node).map(({ field }) => field),
      wanted.map(({ field }) => field),
    );
  }
});

test("renaming any node changes nothing that a customer sees", () => {
  for (const { name, flow, scenario } of cases) {
    for (const id of Object.keys(flow.nodes)) {
      const renamed = structuredClone(flow);
      model.renameNode(renamed, id, "constructor");
      assert.deepEqual(said(renamed, scenario), said(flow, scenario), `${name}: ${id}`);
    }
  }
});

test("renaming any variable reaches all its uses and nothing else", () => {
  const mentions = {
    format: 1,
    id: "mentions",
    variables: { n: { type: "number" }, rows: { type: "list" }, photo: { type: "file" } },
    nodes: {
      a: {
        type: "reply",
        template: 'n {{ rows | each:"{{item.n | plus:n}} {{n}}" }}',
        files: ["photo", "https://example.com/{{n}}"],
      },
      b: {
        type: "collect",
        variable: "n",
        options: { from: 'rows | where:n>"{{n}}"', label: "n" },
      },
      c: { type: "subflow", flow: "other", inputs: { n: "{{n}}" }, outputs: ["rows"] },
    },
  };
  for (const { flow } of [...cases, { flow: mentions }]) {
    for (const name of Object.keys(flow.variables ?? {})) {
      const renamed = model.renameVariable(flow, name, "año_2");
      assert.deepEqual(codes(renamed), codes(flow), `${flow.id}: ${name}`);
    }
  }
  const { a, b, c } = model.renameVariable(mentions, "n", "m").nodes;
  assert.equal(a.template, 'n {{ rows | each:"{{item.n | plus:m}} {{m}}" }}');
  assert.deepEqual(b.options, { from: 'rows | where:n>"{{m}}"', label: "n" });
  assert.deepEqual(c.inputs, { n: "{{m}}" });
  assert.deepEqual(model.renameVariable(mentions, "https", "web").nodes.a, mentions.nodes.a);
});

test("combining keeps every change of both sides that does not clash", () => {
  const pick = random(7);
  const base = model.withLayout(read("no-internet.flow.json"));
  function edited(who) {
    const flow = structuredClone(base);
    for (let edit = 0; edit < 3; edit++) {
      const id = Object.keys(flow.nodes)[pick(Object.keys(flow.nodes).length)];
      [
        () => model.removeNodes(flow, [id]),
        () => (flow.nodes[id] = { type: "escalate", reason: who }),
        () => model.placeNode(flow, `new_${pick(3)}`, { type: "delegate", skill: who }, [0, 0]),
        () => (flow.variables[`new_${pick(3)}`] = { type: "text", description: who }),
        () => (flow.name = who),
      ][pick(5)]();
    }
    return flow;
  }
  for (let round = 0; round < 200; round++) {
    const [mine, theirs] = [edited("mine"), edited("theirs")];
    const [withMine, withTheirs] = [
      model.combine(base, mine, theirs),
      model.combine(base, theirs, mine),
    ];
    const names = (changes) => changes.map(({ name }) => name).sort();
    assert.deepEqual(
      names(model.difference(withTheirs, withMine)),
      names(model.clashes(base, mine, theirs)),
    );
    const kept = model.difference(base, withMine);
    for (const change of model.difference(base, mine)) {
      assert.deepEqual(
        kept.find(({ part, name }) => part === change.part && name === change.name),
        change,
      );
    }
  }
});

test("tidying any graph leaves no node over another", () => {
  const pick = random(11);
  for (let round = 0; round < 40; round++) {
    const size = 1 + pick(25);
    const target = () => `n${pick(size + 1)}`;
    const branches = () =>
      Array.from({ length: pick(4) }, (_, id) => ({ id: `b${id}`, next: target() }));
    const nodes = Array.from({ length: size }, () =>
      pick(4) ? { type: "condition", branches: branches(), default: target() } : { type: "end" },
    );
    const layout = model.tidyLayout({
      nodes: Object.fromEntries(nodes.map((node, id) => [`n${id}`, node])),
    });
    const boxes = nodes.map((node, id) => ({
      x: layout[`n${id}`][0],
      y: layout[`n${id}`][1],
      ...model.sizeOf(node),
    }));
    const apart = (a, b) => a.x + a.width <= b.x || a.y + a.height <= b.y;
    boxes.forEach((a, at) =>
      boxes.slice(0, at).forEach((b) => assert.ok(apart(a, b) || apart(b, a))),
    );
  }
});

test("no connection runs behind a node, however the nodes are connected", () => {
  let seed = 7;
  const random = (below) => (seed = (seed * 48271) % 2147483647) % below;
  let routed = 0;
  for (let round = 0; round < 40; round++) {
    const target = () => `n${random(12)}`;
    const entries = Array.from({ length: 12 }, (_, at) => [
      `n${at}`,
      { type: "action", ok: target(), error: target() },
    ]);
    const flow = model.withLayout({ nodes: Object.fromEntries(entries) });
    const box = (id) => model.boxOf(flow, id, flow.nodes[id]);
    for (const [connection, lane] of model.lanesOf(flow)) {
      const [source, output] = connection.split(":");
      const ends = [box(source).y + box(source).height, box(flow.nodes[source][output]).y];
      const crossed = entries
        .map(([id]) => box(id))
        .filter(({ y, height }) => y < Math.max(...ends) && y + height > Math.min(...ends))
        .filter(({ x, width }) => x <= lane && lane <= x + width);
      assert.deepEqual(crossed, [], connection);
      routed++;
    }
  }
  assert.ok(routed > 200);
});
