import { currentLanguage, type Language } from "../i18n";

/** A message that the engine or the server kept in both languages. */
export type Phrase = Record<Language, string>;

export const worded = (message: string | Phrase) =>
  typeof message === "string" ? message : message[currentLanguage()];

/** A message of the engine or the server, which is written for a terminal, as a sentence. */
export const sentence = (message: string | Phrase) =>
  worded(message)
    .replace(/`([^`]*)`/g, currentLanguage() === "es" ? "«$1»" : "“$1”")
    .replace(/^\p{Ll}/u, (letter) => letter.toUpperCase())
    .replace(/[\p{L}\p{N}»”)]$/u, "$&.");
