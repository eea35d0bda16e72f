// The "no internet" conversation and its reply, written for each peer.

import Handlebars from "handlebars";
import { Liquid } from "liquidjs";
import { assign, initialTransition, setup, transition } from "xstate";

// Not Intl.NumberFormat, whose cost would blur the peers' own.
function money(amount) {
  const [whole, cents] = amount.toFixed(2).split(".");
  let [grouped, end] = ["", whole.length];
  for (; end > 3; end -= 3) grouped = `.${whole.slice(end - 3, end)}${grouped}`;
  return `${whole.slice(0, end)}${grouped},${cents}`;
}

const where = (list, key, value) => list.filter((item) => item[key] === value);
const sum = (list, key) => list.reduce((total, item) => total + item[key], 0);

/** `filters` replace Liquid's own, which evaluate an expression for each item. */
function liquid(filters) {
  const engine = new Liquid();
  const cuit = /^(\d{2})(\d{8})(\d)$/;
  const digits = (text) => text.replace(/\D/g, "");
  const all = { money, digits, dni: (text) => text.replace(cuit, "$2"), ...filters };
  for (const [name, filter] of Object.entries(all)) engine.registerFilter(name, filter);
  const overdue = 'customer.invoices | where: "status", "overdue"';
  const dni = engine.parse("{{ documento | digits | dni }}");
  const reply = engine.parse(
    `{{ customer.name }}, hay {{ ${overdue} | size }} factura(s) impaga(s) por ` +
      `\${{ ${overdue} | sum: "amount" | money }}. Podés pagar en {{ customer.pay_link }}`,
  );
  return {
    dni: (documento) => engine.renderSync(dni, { documento }),
    reply: (customer) => engine.renderSync(reply, { customer }),
  };
}

export const liquidReply = liquid({}).reply;

const overdue = '(where customer.invoices "status" "overdue")';
Handlebars.registerHelper({ money, where, sum, count: (list) => list.length });
const handlebars = Handlebars.compile(
  `{{customer.name}}, hay {{count ${overdue}}} factura(s) impaga(s) por ` +
    `\${{money (sum ${overdue} "amount")}}. Podés pagar en {{customer.pay_link}}`,
  {
    noEscape: true,
    knownHelpersOnly: true,
    knownHelpers: { money: true, count: true, where: true, sum: true },
  },
);

export const handlebarsReply = (customer) => handlebars({ customer });

/** XState at its fastest: pure transitions with no actor, and Liquid with plain JS filters. */
export function xstate({ nodes }) {
  const templates = liquid({ where, sum });
  const say = (reply) => assign({ reply });
  const keep = (name, field) => assign({ [name]: ({ event }) => event[field] });
  const machine = setup({
    guards: {
      unknown: ({ context }) => !context.customer,
      overdue: ({ context }) => context.customer.invoices.some((it) => it.status === "overdue"),
    },
  }).createMachine({
    context: { documento: null, customer: null, reply: null },
    initial: "start",
    states: {
      start: { on: { message: "ask" } },
      ask: {
        entry: say(nodes.ask.prompt),
        on: { message: { target: "lookup", actions: keep("documento", "text") } },
      },
      lookup: { on: { answer: { target: "decide", actions: keep("customer", "body") } } },
      decide: {
        always: [
          { guard: "unknown", target: "handoff" },
          { guard: "overdue", target: "pay" },
          "lights",
        ],
      },
      pay: { type: "final", entry: say(({ context }) => templates.reply(context.customer)) },
      lights: { type: "final", entry: say(nodes.ask_lights.template) },
      handoff: { type: "final", entry: say(nodes.technician.message) },
    },
  });
  const [initial] = initialTransition(machine);
  return (saved, text, api) => {
    let snapshot = saved ? machine.resolveState(JSON.parse(saved)) : initial;
    [snapshot] = transition(machine, snapshot, { type: "message", text });
    if (snapshot.matches("lookup")) {
      const body = JSON.parse(api(templates.dni(snapshot.context.documento)));
      [snapshot] = transition(machine, snapshot, { type: "answer", body });
    }
    const { value, context, status } = snapshot;
    const state = status === "done" ? undefined : JSON.stringify({ value, context });
    return { reply: context.reply, state };
  };
}
