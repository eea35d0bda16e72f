// What the mocks of speech providers share: one port for HTTP and WebSockets, and strictness.

import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import { WebSocketServer } from "ws";

export class Service {
  /** What the real service would have refused. */
  violations = [];
  connections = 0;
  isDown = false;
  #sockets = new WebSocketServer({ noServer: true });
  #server = createServer({ noDelay: true });

  constructor(script) {
    this.script = script;
  }

  async start() {
    this.#server.on("request", (request, response) => {
      if (this.isDown) return response.writeHead(503).end();
      const chunks = [];
      const answer = () => this.answer(this.#read(request, Buffer.concat(chunks)), response);
      request.on("data", (chunk) => chunks.push(chunk));
      request.on("end", () => this.#strictly(answer, () => response.writeHead(400).end()));
    });
    this.#server.on("upgrade", (request, stream, head) => {
      stream.on("error", () => {});
      if (this.isDown) return stream.end("HTTP/1.1 503 Service Unavailable\r\n\r\n");
      this.#sockets.handleUpgrade(request, stream, head, (socket) => this.#serve(request, socket));
    });
    await once(this.#server.listen(0, "127.0.0.1"), "listening");
    this.url = `http://127.0.0.1:${this.#server.address().port}`;
    return this;
  }

  /** Cuts every connection, as a network would. */
  drop() {
    for (const socket of this.#sockets.clients) socket.terminate();
  }

  fail() {
    this.isDown = true;
    this.drop();
  }

  stop() {
    this.drop();
    this.#server.close().closeAllConnections();
  }

  #serve(request, socket) {
    this.connections++;
    const send = (message) => socket.send(JSON.stringify(message));
    const refuse = () => socket.close(1008);
    socket.on("error", () => {});
    const connect = () => {
      const receive = this.connect(this.#read(request), send, socket);
      socket.on("message", (data, isBinary) => {
        this.#strictly(() => receive(isBinary ? data : JSON.parse(data)), refuse);
      });
    };
    this.#strictly(connect, refuse);
  }

  #read({ method, url, headers }, body) {
    const { pathname: path, searchParams } = new URL(url, this.url);
    return { method, path, query: Object.fromEntries(searchParams), headers, body };
  }

  async #strictly(attempt, refuse) {
    try {
      await attempt();
    } catch (error) {
      this.violations.push(`${this.constructor.name}: ${error.stack}`);
      refuse();
    }
  }
}

export function assertFields(object, allowed) {
  const unknown = Object.keys(object).filter((name) => !allowed.split(" ").includes(name));
  assert.deepEqual(unknown, []);
}

export function* pieces(bytes, size) {
  for (let at = 0; at < bytes.length; at += size) yield bytes.subarray(at, at + size);
}
