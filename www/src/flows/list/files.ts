import { isList, isRecord, parseJson, prettyJson } from "../../json";
import { download } from "../../ui/download";
import type { FlowFile } from "../model/types";
import { useWords } from "./words";

const MAX_BYTES = 1_500_000;
const MAX_TYPEBOT_BYTES = 4 << 20;

/** Unlike `Blob.text`, this heeds the mark of the UTF-16 that Windows' shells save. */
const textOf = (file: Blob) =>
  new Promise<string>((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result as string);
    reader.onerror = () => reject(reader.error);
    reader.readAsText(file);
  });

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
