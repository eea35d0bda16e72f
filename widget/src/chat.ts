/** The launcher and the panel that it opens. */

import { Client, type Draft, type Line, randomId } from "./client.js";
import { Composer } from "./composer.js";
import { button, element, icon } from "./dom.js";
import { Memory } from "./memory.js";
import { Session } from "./session.js";
import type { Texts } from "./texts.js";
import { Transcript } from "./transcript.js";

export interface Settings {
  channelUrl: string;
  texts: Texts;
  title: string;
  greeting?: string | undefined;
  token?: string | undefined;
}

/** How long after the last message a closed chat still listens for replies. */
const ATTENTION_MS = 24 * 60 * 60 * 1000;

export class Chat {
  readonly nodes: HTMLElement[];
  private readonly launcher: HTMLElement;
  private readonly badge = element("span", { class: "badge", "aria-hidden": "true" });
  private readonly notice = element("p", { class: "notice", role: "status" });
  private readonly panel: HTMLElement;
  private readonly transcript: Transcript;
  private readonly composer: Composer;
  private visit: { session: Session; memory: Memory; isSigned: boolean; lines: Line[] };

  constructor(private readonly settings: Settings) {
    const { texts, title } = settings;
    this.transcript = new Transcript(texts, (text, tap) => {
      this.send({ id: randomId(), text, tap, files: [] });
      this.composer.focus();
    });
    this.composer = new Composer(texts, (text, files) => {
      this.send({ id: randomId(), text, files });
    });
    this.launcher = button({ class: "launcher primary" }, this.open, icon("chat"), this.badge);

    const close = button({ class: "round", "aria-label": texts.close }, this.close, icon("close"));
    const header = element("header", { class: "primary" }, element("h2", {}, title), close);
    const attributes = { class: "panel", role: "dialog", "aria-label": title, hidden: "" };
    const parts = [header, this.transcript.node, this.notice, this.composer.node];
    this.panel = element("div", attributes, ...parts);
    this.panel.addEventListener("keydown", (event) => {
      if (event.key === "Escape") this.close();
      // The page's keyboard shortcuts cannot see that the focus is in a text field.
      event.stopPropagation();
    });

    this.nodes = [this.launcher, this.panel];
    this.visit = this.begin(settings.token);
    this.refresh();
  }

  readonly open = (): void => {
    this.panel.hidden = false;
    this.launcher.hidden = true;
    this.refresh();
    this.composer.focus();
  };

  readonly close = (): void => {
    this.panel.hidden = true;
    this.launcher.hidden = false;
    this.launcher.focus();
  };

  /** Continues as the user that the site signed for or, with no token, as a visitor. */
  readonly identify = (token?: string): void => {
    this.visit.session.end();
    this.visit = this.begin(token);
    this.refresh();
  };

  private begin(token?: string): Chat["visit"] {
    const { channelUrl, greeting, texts } = this.settings;
    const memory = new Memory(`cauce:1:${token ? "user" : "visitor"}:${channelUrl}`);
    this.transcript.reset(greeting);
    this.notice.textContent = "";
    const session = new Session(new Client(channelUrl, token ?? memory.current.token), {
      received: ({ lines, typing }, isHistory) => {
        for (const line of lines) this.transcript.add(line);
        this.transcript.showTyping(typing);
        this.visit.lines.push(...lines);
        if (lines.length > 0 && !isHistory) memory.keep({ activeAt: Date.now() });
        this.refresh();
      },
      failed: (draft) => {
        this.transcript.markFailed(draft, () => {
          this.send(draft);
        });
      },
      connection: (state) => {
        this.notice.textContent = state === "online" ? "" : texts[state];
      },
    });
    return { session, memory, isSigned: token !== undefined, lines: [] };
  }

  private send(draft: Draft): void {
    this.visit.memory.keep({ activeAt: Date.now() });
    this.transcript.addDraft(draft);
    this.visit.session.send(draft);
    this.refresh();
  }

  /** Listens if there may be something to hear, and counts what has not been seen. */
  private refresh(): void {
    const { session, memory, isSigned, lines } = this.visit;
    const { activeAt } = memory.current;
    const isOpen = !this.panel.hidden;
    const isRecent = activeAt !== undefined && Date.now() - activeAt < ATTENTION_MS;
    if (isRecent || (isOpen && (isSigned || activeAt !== undefined))) session.listen();

    const last = lines.at(-1);
    if (isOpen && last) memory.keep({ seen: last.id });
    const seen = memory.current.seen ?? 0;
    const unread = lines.filter((line) => line.id > seen && line.from !== "customer").length;
    const { open, unread: words } = this.settings.texts;
    this.badge.textContent = unread > 0 ? String(unread) : "";
    this.launcher.ariaLabel = unread > 0 ? `${open} (${words}: ${String(unread)})` : open;
  }
}
