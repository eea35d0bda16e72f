/** The choices of a select for a locale or a time zone. The current value is always among them. */
import type { Locale } from "cauce";
import type { Language } from "../i18n";

const LOCALES =
  "es-419 es-AR es-BO es-CL es-CO es-CR es-DO es-EC es-ES es-GT es-HN es-MX es-NI es-PA es-PE es-PR es-PY es-SV es-US es-UY es-VE pt-BR pt-PT en-US en-AU en-GB en-IE".split(
    " ",
  );

/** The browser's locale if it is one of the language's, else the language's most general one. */
export const usualLocale = (language: Language) =>
  [navigator.language, language === "es" ? "es-419" : "en-US"].find(
    (locale) => locale.startsWith(language) && LOCALES.includes(locale),
  ) as Locale;

const including = (known: string[], current?: string | null) => [
  ...new Set([...known, ...(current ? [current] : [])]),
];

export function localeName(locale: string, language: Language) {
  const names = new Intl.DisplayNames(language, { type: "language", languageDisplay: "standard" });
  const name = names.of(locale.replace("_", "-")) ?? locale;
  return name.replace(/^./, (letter) => letter.toUpperCase());
}

export const localeChoices = (language: Language, current?: string | null) =>
  including(LOCALES, current).map((value) => ({
    value: value as Locale,
    label: localeName(value, language),
  }));

/** `America/Argentina/Buenos_Aires` gives "Buenos Aires (America, Argentina)". */
export function zoneName(zone: string) {
  const regions = zone.replaceAll("_", " ").split("/");
  const city = regions.pop() ?? zone;
  return regions.length > 0 ? `${city} (${regions.join(", ")})` : city;
}

export const timeZoneChoices = (current?: string | null) =>
  including(["UTC", ...Intl.supportedValuesOf("timeZone")], current).map((value) => ({
    value,
    label: zoneName(value),
  }));
