// The Worker's entry. Everything is in crates/edge but what Rust cannot do: outlive its own trap.

import * as edge from "cauce-edge";
import { DurableObject } from "cloudflare:workers";
import { servePage } from "./pages.js";
import { generation, guarded, Trap } from "./recovery.js";
import { rang } from "./shim.js";

const API_PATH = /^https?:\/\/[^/]*\/(v1|channels|oauth|mcp|health|\.well-known)($|[/?])/;
const WEB_CHAT_PATH = /^https?:\/\/[^/]*\/channels\/[^/?]+\/[^/?]+\/messages($|\?)/;
const ALARM_RETRY_MS = 3000;

export default {
  /**
   * @param {Request} request
   * @param {{ASSETS?: Fetcher}} env
   */
  async fetch(request, env) {
    if (!API_PATH.test(request.url)) return servePage(request, env.ASSETS);
    const response = await guarded(() => edge.serve(request, env)).catch(
      (/** @type {unknown} */ error) => {
        if (!(error instanceof Trap)) throw error;
        return guarded(() => edge.apologise(request));
      },
    );
    // Set here, so that no refusal lacks it. No cookie goes with these calls, and a channel's
    // `origins` is checked apart.
    if (WEB_CHAT_PATH.test(request.url)) response.headers.set("access-control-allow-origin", "*");
    return response;
  },
};

/**
 * A Durable Object whose Rust half is built again from storage after a trap.
 * @param {typeof edge.Customer} Rust
 */
function durable(Rust) {
  return class extends DurableObject {
    /** @type {{generation: number, object: edge.Customer} | undefined} */
    #built;
    /** How many messages and alarms it has had since it woke. */
    #events = 0;

    get #object() {
      if (this.#built?.generation !== generation) {
        this.#built = { generation, object: new Rust(this.ctx, this.env, this.ctx.id.name ?? "") };
      }
      return this.#built.object;
    }

    /** @param {Request} request */
    async fetch(request) {
      if (request.method === "DELETE") {
        // Left alone it holds memory and files for 10 seconds more, and a backup wakes thousands.
        if (this.#events > 1) return new Response();
        if (this.#built?.generation === generation) this.#built.object.free();
        this.ctx.abort("dismissed");
      }
      this.#events += 1;
      const message = new Uint8Array(await request.arrayBuffer());
      return new Response(await guarded(() => this.#object.call(message)));
    }

    /**
     * The platform gives up on an alarm that keeps failing; this never does.
     * @param {AlarmInvocationInfo} alarm
     */
    async alarm({ scheduledTime }) {
      this.#events += 1;
      rang.set(this.ctx.storage, scheduledTime);
      await guarded(() => this.#object.alarm()).catch(() =>
        this.ctx.storage.setAlarm(Date.now() + ALARM_RETRY_MS * (1 + Math.random())),
      );
    }
  };
}

export class Customer extends durable(edge.Customer) {}
export class List extends durable(edge.List) {}
export class Workspace extends durable(edge.Workspace) {}
