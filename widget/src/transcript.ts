/** The list of messages. */

import type { Draft, Line } from "./client.js";
import { button, element, icon, link, linked } from "./dom.js";
import type { Texts } from "./texts.js";

export class Transcript {
  readonly node: HTMLElement;
  private readonly lines = element("div", { class: "lines" });
  private readonly unsent = element("div", { class: "lines" });
  // The reply itself is what a screen reader announces.
  private readonly typing = element("div", { class: "typing", "aria-hidden": "true" });
  private readonly drafts = new Map<string, HTMLElement>();
  private options?: HTMLElement;

  constructor(
    private readonly texts: Texts,
    private readonly choose: (label: string, tap: NonNullable<Draft["tap"]>) => void,
  ) {
    const attributes = {
      class: "log",
      role: "log",
      "aria-label": texts.conversation,
      tabindex: "0",
    };
    // Scrolling starts from the end of a reversed column, so the newest line stays in view.
    this.node = element(
      "div",
      attributes,
      element("div", { class: "lines" }, this.lines, this.unsent, this.typing),
    );
  }

  reset(greeting?: string): void {
    this.showTyping(false);
    this.drafts.clear();
    this.unsent.replaceChildren();
    this.lines.replaceChildren();
    if (greeting) this.lines.append(this.message({ from: "bot", text: greeting }));
  }

  add(line: Line): void {
    this.options?.remove();
    if (line.draft) this.drafts.get(line.draft)?.remove();
    const message = this.message(line, line.files.map(attachment));
    if (line.options.length > 0) message.append((this.options = this.offer(line)));
    this.lines.append(message);
  }

  showTyping(isTyping: boolean): void {
    this.typing.hidden = !isTyping;
  }

  /** Shows a draft until the server sends it back as a line. */
  addDraft(draft: Draft): void {
    this.options?.remove();
    this.drafts.get(draft.id)?.remove();
    const files = draft.files.map(({ name }) =>
      element("span", { class: "file" }, icon("file"), name),
    );
    const message = this.message({ from: "customer", text: draft.text }, files);
    message.classList.add("unsent");
    this.drafts.set(draft.id, message);
    this.unsent.append(message);
    this.node.scrollTop = 0;
  }

  markFailed(draft: Draft, retry: () => void): void {
    this.drafts.get(draft.id)?.append(button({ class: "retry" }, retry, this.texts.notSent));
  }

  private message({ from, text }: Pick<Line, "from" | "text">, files: Node[] = []) {
    const { you, assistant, staff } = this.texts;
    const author = { customer: you, bot: assistant, staff }[from];
    const bubble = text.trim() ? [element("p", { dir: "auto" }, ...linked(text.trim()))] : [];
    const label = element("span", { class: from === "staff" ? "author" : "unseen" }, author);
    return element("div", { class: `message ${from}` }, label, ...bubble, ...files);
  }

  private offer({ id, options }: Line): HTMLElement {
    const repeats = new Set(options).size < options.length;
    const buttons = options.map((label, option) => {
      const press = () => {
        this.choose(label, { message: id, option });
      };
      return button({}, press, repeats ? `${String(option + 1)}. ${label}` : label);
    });
    return element("div", { class: "options", role: "group" }, ...buttons);
  }
}

function attachment({ name, mediaType, url }: Line["files"][number]): Node {
  if (!/^https?:/.test(url)) return element("span", { class: "file" }, icon("file"), name);
  const isImage = /^image\/(png|jpeg|gif|webp)$/.test(mediaType);
  const node = isImage
    ? link(url, element("img", { src: url, alt: name }))
    : link(url, icon("file"), name);
  node.className = isImage ? "image" : "file";
  return node;
}
