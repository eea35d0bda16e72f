import { prettyJson } from "../../json";
import { download } from "../../ui/download";
import type { FlowFile } from "../model/types";
import { useWords } from "./words";

const MAX_BYTES = 1_500_000;

/** Reads a flow file that the user chose. The engine loads only now. */
export async function readFlowFile(file: Blob) {
  if (file.size > MAX_BYTES) throw new Error(useWords.current().tooLarge);
  const [{ readFlow }, bytes] = await Promise.all([import("../engine"), file.arrayBuffer()]);
  const [mark] = new Uint8Array(bytes);
  // Windows' editors and shells save UTF-16, and mark it.
  const encoding = mark === 0xff ? "utf-16le" : mark === 0xfe ? "utf-16be" : "utf-8";
  return readFlow(new TextDecoder(encoding, { fatal: true }).decode(bytes));
}

export const fileName = (id: string) => `${id}.flow.json`;

export const exportFlow = (flow: FlowFile) => download(fileName(flow.id), prettyJson(flow));
