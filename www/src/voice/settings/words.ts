import { dictionary } from "../../i18n";

export const useWords = dictionary({
  es: {
    numbersHelp:
      "Con el código del país y sin espacios, o una extensión. Pulsa Intro tras cada uno.",
    languageHint: "es, en, pt-BR o multi",
    keptHelp: "En voz a voz los subagentes no se usan, pero se conservan.",
    provider: "Proveedor",
    turns: "Turnos de palabra",
    callSeconds: "Duración máxima (s)",
    silenceSeconds: "Silencio antes de preguntar (s)",
    message: "Mensaje",
    afterwards: "Después de la llamada",
    addField: "Añadir dato",
    webhookUrl: "Dirección del webhook",
    webhookSecret: "Secreto de firma",
    addVariable: "Añadir variable",
  },
  en: {
    numbersHelp: "With the country code and no spaces, or an extension. Press Enter after each.",
    languageHint: "es, en, pt-BR or multi",
    keptHelp: "Speech to speech does not use subagents, but they are kept.",
    provider: "Provider",
    turns: "Taking turns",
    callSeconds: "Longest call (s)",
    silenceSeconds: "Silence before asking (s)",
    message: "Message",
    afterwards: "After the call",
    addField: "Add field",
    webhookUrl: "Webhook address",
    webhookSecret: "Signing secret",
    addVariable: "Add variable",
  },
});
