import { dictionary } from "../../i18n";

export const useWords = dictionary({
  es: {
    textHelp:
      "Es la lógica de una llamada real, sin audio. Las herramientas no se llaman: responden con su ejemplo. No suma disparos.",
    say: "Lo que dice quien llama",
    send: "Decir",
    keys: "Marcar",
    silence: "Guardar silencio",
    restart: "Empezar de nuevo",
    choice: "Transición del modelo",
    decides: "Transición: la decide el agente",
    goTo: (node: string) => `Pasar a ${node}`,
    setUp: "Variables y respuestas de las herramientas",
    answerOf: (tool: string) => `Respuesta de ${tool}`,
    sample: "La de su ejemplo",
    testHelp:
      "Habla con el agente por el micrófono. Es una llamada real: usa las herramientas y queda en Llamadas.",
    call: "Llamar",
    hangUp: "Colgar",
    keypad: "Teclado",
    noHost:
      "No hay ningún servidor de voz conectado. Inicia cauce-voice con una clave de este espacio de trabajo.",
    noMicrophone: "El navegador no dio acceso al micrófono.",
    ended: "La llamada terminó.",
  },
  en: {
    textHelp:
      "This is a real call's logic, with no audio. Tools are not called: they answer with their sample. No count rises.",
    say: "What the caller says",
    send: "Say",
    keys: "Dial",
    silence: "Keep silent",
    restart: "Start again",
    choice: "The model's transition",
    decides: "Transition: the agent decides",
    goTo: (node: string) => `Go to ${node}`,
    setUp: "Variables and tools' answers",
    answerOf: (tool: string) => `Answer of ${tool}`,
    sample: "Its sample",
    testHelp:
      "Talk to the agent through the microphone. It is a real call: it uses the tools and is kept in Calls.",
    call: "Call",
    hangUp: "Hang up",
    keypad: "Keypad",
    noHost: "No voice host is connected. Start cauce-voice with a key of this workspace.",
    noMicrophone: "The browser gave no access to the microphone.",
    ended: "The call has ended.",
  },
});
