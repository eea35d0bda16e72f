import { create } from "zustand";
import { persist } from "zustand/middleware";

export type Language = "es" | "en";

const KEY = "cauce.language";

const preference = create<{ language: Language }>()(
  persist(
    (): { language: Language } => ({ language: navigator.language.startsWith("es") ? "es" : "en" }),
    {
      name: KEY,
      version: 1,
    },
  ),
);

// A change made in one tab reaches the others.
addEventListener("storage", ({ key }) => key === KEY && void preference.persist.rehydrate());

export const useLanguage = () => preference((state) => state.language);

export const currentLanguage = () => preference.getState().language;

export function setLanguage(language: Language) {
  preference.setState({ language });
}

/**
 * Makes the hook that gives a feature its words. English must have the same keys and arguments as
 * Spanish. Outside React, `.current()` gives the same words.
 */
export function dictionary<Words>(words: { es: Words; en: NoInfer<Words> }) {
  const useWords = () => words[useLanguage()];
  return Object.assign(useWords, { current: () => words[currentLanguage()] });
}

/** `count(2, "nodo", "nodos")` is "2 nodos". */
export const count = (amount: number, one: string, many: string) =>
  `${amount} ${amount === 1 ? one : many}`;
