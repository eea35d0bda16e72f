import { dictionary } from "../i18n";

export const useWords = dictionary({
  es: {
    sections: { flows: "Flujos", calls: "Llamadas" },
    navigation: "Secciones",
    language: "Idioma",
    lightTheme: "Tema claro",
    darkTheme: "Tema oscuro",
    account: "Tu cuenta",
    apiKey: "Clave de API",
    workspaces: "Espacios de trabajo",
    createAccount: "Crear la primera cuenta",
    signOut: "Cerrar sesión",
    notFound: "Esta página no existe",
    goHome: "Ir al inicio",
  },
  en: {
    sections: { flows: "Flows", calls: "Calls" },
    navigation: "Sections",
    language: "Language",
    lightTheme: "Light theme",
    darkTheme: "Dark theme",
    account: "Your account",
    apiKey: "API key",
    workspaces: "Workspaces",
    createAccount: "Create the first account",
    signOut: "Sign out",
    notFound: "This page does not exist",
    goHome: "Go to the start",
  },
});
