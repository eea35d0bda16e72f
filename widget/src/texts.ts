const spanish = {
  title: "¿En qué podemos ayudarte?",
  open: "Abrir el chat",
  close: "Cerrar el chat",
  conversation: "Conversación",
  placeholder: "Escribe un mensaje",
  send: "Enviar",
  attach: "Adjuntar un archivo",
  remove: "Quitar",
  you: "Tú",
  assistant: "Asistente",
  staff: "Equipo de soporte",
  unread: "mensajes sin leer",
  offline: "Sin conexión. Reintentando…",
  unavailable: "El chat no está disponible. Recarga la página.",
  notSent: "No se envió. Reintentar",
  tooLarge: "Puedes adjuntar hasta 5 archivos y 10 MB en total.",
};

export type Texts = typeof spanish;

const english: Texts = {
  title: "How can we help?",
  open: "Open the chat",
  close: "Close the chat",
  conversation: "Conversation",
  placeholder: "Type a message",
  send: "Send",
  attach: "Attach a file",
  remove: "Remove",
  you: "You",
  assistant: "Assistant",
  staff: "Support team",
  unread: "unread messages",
  offline: "No connection. Retrying…",
  unavailable: "The chat is unavailable. Reload the page.",
  notSent: "Not sent. Try again",
  tooLarge: "You can attach up to 5 files and 10 MB in all.",
};

const portuguese: Texts = {
  title: "Como podemos ajudar?",
  open: "Abrir o chat",
  close: "Fechar o chat",
  conversation: "Conversa",
  placeholder: "Escreva uma mensagem",
  send: "Enviar",
  attach: "Anexar um arquivo",
  remove: "Remover",
  you: "Você",
  assistant: "Assistente",
  staff: "Equipe de suporte",
  unread: "mensagens não lidas",
  offline: "Sem conexão. Tentando novamente…",
  unavailable: "O chat não está disponível. Recarregue a página.",
  notSent: "Não enviada. Tentar novamente",
  tooLarge: "Você pode anexar até 5 arquivos e 10 MB no total.",
};

export function textsFor(tag: string): { language: string; texts: Texts } {
  const language = tag.slice(0, 2).toLowerCase();
  if (language === "es") return { language, texts: spanish };
  if (language === "pt") return { language, texts: portuguese };
  return { language: "en", texts: english };
}
