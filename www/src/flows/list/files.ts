import { isList, isRecord, parseJson, prettyJson } from "../../json";
import { readFile } from "../../ui/bytes";
import { download } from "../../ui/download";
import type { FlowFile } from "../model/types";
import { useWords } from "./words";

const MAX_BYTES = 1_500_000;
const MAX_TYPEBOT_BYTES = 4 << 20;

const textOf = (file: Blob) => readFile(file, "readAsText");

/** Reads a flow file that the user chose. The engine loads only now. */
export async function readFlowFile(file: Blob) {
  const words = useWords.current();
  if (file.size > MAX_BYTES) throw new Error(words.tooLarge);
  const [{ readFlow }, text] = await Promise.all([import("../engine"), textOf(file)]);
  if (text.includes("\ufffd")) throw new Error(words.notUnicode);
  return readFlow(text);
}

/** The file's contents, if it is a bot exported from Typebot. */
export async function readTypebot(file: Blob) {
  if (file.size > MAX_TYPEBOT_BYTES) return undefined;
  const bot = await textOf(file)
    .then(parseJson)
    .catch(() => undefined);
  return isRecord(bot) && isList(bot.groups) ? bot : undefined;
}

export const fileName = (id: string) => `${id}.flow.json`;

export const exportFlow = (flow: FlowFile) => download(fileName(flow.id), prettyJson(flow));
