/** Puts the chat on the page that loads this script, set up by the tag's `data-` attributes. */

import { Chat } from "./chat.js";
import { element } from "./dom.js";
import styles from "./styles.css";
import { textsFor } from "./texts.js";

declare global {
  interface Window {
    Cauce?: Pick<Chat, "open" | "close" | "identify">;
  }
}

function mount(script: HTMLScriptElement): void {
  const { channel, title, greeting, color, lang, token } = script.dataset;
  if (!channel) throw new Error('Cauce: the script tag needs data-channel="WORKSPACE/CHANNEL".');
  const { language, texts } = textsFor(
    lang ?? (document.documentElement.lang || navigator.language),
  );
  const chat = new Chat({
    channelUrl: new URL(`channels/${channel}`, script.src).href,
    texts,
    title: title ?? texts.title,
    greeting,
    // A page's template leaves the attribute empty for someone who is not signed in.
    token: token === "" ? undefined : token,
  });

  const host = element("div", { id: "cauce-chat", lang: language });
  if (color) host.style.setProperty("--cauce-color", color);
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(styles);
  const root = host.attachShadow({ mode: "open" });
  root.adoptedStyleSheets = [sheet];
  root.append(...chat.nodes);

  const show = () => {
    document.body.append(host);
  };
  if (document.readyState === "loading") document.addEventListener("DOMContentLoaded", show);
  else show();
  window.Cauce = { open: chat.open, close: chat.close, identify: chat.identify };
}

if (!window.Cauce && document.currentScript instanceof HTMLScriptElement) {
  mount(document.currentScript);
}
