import { currentLanguage } from "../i18n";

/** A message of the engine or the server, which is written for a terminal, as a sentence. */
export const sentence = (message: string) =>
  message
    .replace(/`([^`]*)`/g, currentLanguage() === "es" ? "«$1»" : "“$1”")
    .replace(/^\p{Ll}/u, (letter) => letter.toUpperCase())
    .replace(/[\p{L}\p{N}»”)]$/u, "$&.");
