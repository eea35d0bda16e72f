/** The plugin module, which also has whole agents and phone calls. */

import { type Call, caller } from "./exchange.js";

interface Exports {
  memory: WebAssembly.Memory;
  cauce_input(length: number): number;
  cauce_call(nameLength: number, jsonLength: number): bigint;
}

/** A new instance of `cauce/plugin.wasm`, compiled by whatever means the host has. */
export async function instantiate(module: WebAssembly.Module): Promise<Call> {
  const plugin = (await WebAssembly.instantiate(module)).exports as unknown as Exports;
  const bytes = (at: number, length: number) =>
    new Uint8Array(plugin.memory.buffer, at >>> 0, length);
  const decoder = new TextDecoder();
  return caller((request, nameLength, jsonLength) => {
    bytes(plugin.cauce_input(request.length), request.length).set(request);
    const answer = plugin.cauce_call(nameLength, jsonLength);
    return decoder.decode(bytes(Number(answer >> 32n), Number(BigInt.asUintN(32, answer))));
  });
}
