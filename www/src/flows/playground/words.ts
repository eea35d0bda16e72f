import { dictionary } from "../../i18n";

export const useWords = dictionary({
  es: {
    playground: "Zona de pruebas",
    local: "Todo queda en este navegador.",
    templates: "Plantillas",
    replaced: "Puedes volver al flujo anterior con Deshacer.",
  },
  en: {
    playground: "Playground",
    local: "Everything stays in this browser.",
    templates: "Templates",
    replaced: "Undo brings the previous flow back.",
  },
});
