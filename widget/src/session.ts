/** One visitor's conversation: sends drafts in order and listens for new lines. */

import { type Client, type Draft, type News, Refusal } from "./client.js";

export type Connection = "online" | "offline" | "unavailable";

export interface Listener {
  /** `isHistory` marks the lines that were already there when the page loaded. */
  received(news: News, isHistory: boolean): void;
  failed(draft: Draft): void;
  connection(state: Connection): void;
}

const SEND_ATTEMPTS = 4;
const MAX_PAUSE_MS = 15_000;

export class Session {
  private readonly ending = new AbortController();
  private sending = Promise.resolve();
  private isListening = false;

  constructor(
    private readonly client: Client,
    private readonly listener: Listener,
  ) {}

  send(draft: Draft): void {
    this.sending = this.sending.then(() => this.deliver(draft));
  }

  listen(): void {
    if (!this.isListening) void this.poll();
    this.isListening = true;
  }

  end(): void {
    this.ending.abort();
  }

  private async deliver(draft: Draft): Promise<void> {
    for (let attempt = 1; ; attempt++) {
      try {
        await this.client.send(draft);
        return;
      } catch (error) {
        if (error instanceof Refusal || attempt === SEND_ATTEMPTS) {
          this.listener.failed(draft);
          return;
        }
        await pause(attempt);
      }
    }
  }

  private async poll(): Promise<void> {
    const { signal } = this.ending;
    let last: number | undefined;
    for (let failures = 0; ;) {
      try {
        await untilVisible();
        const wait = last !== undefined && failures === 0;
        const news = await this.client.read(last ?? 0, wait, signal);
        signal.throwIfAborted();
        this.listener.connection("online");
        this.listener.received(news, last === undefined);
        last = news.lines.at(-1)?.id ?? last ?? 0;
        failures = 0;
      } catch (error) {
        if (signal.aborted) return;
        this.listener.connection(error instanceof Refusal ? "unavailable" : "offline");
        if (error instanceof Refusal) return;
        await pause(++failures);
      }
    }
  }
}

function pause(failures: number): Promise<void> {
  const milliseconds = Math.min(250 * 2 ** failures, MAX_PAUSE_MS);
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}

/** A tab in the background holds no request open. */
async function untilVisible(): Promise<void> {
  if (!document.hidden) return;
  await new Promise((resolve) => {
    document.addEventListener("visibilitychange", resolve, { once: true });
  });
}
