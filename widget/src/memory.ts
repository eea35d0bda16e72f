/** What the browser keeps between pages. The messages themselves stay on the server. */

import { randomId } from "./client.js";

interface Kept {
  /** Stands for an anonymous visitor. */
  token: string;
  /** When the conversation last moved, in milliseconds since 1970. */
  activeAt?: number;
  /** The last line shown in the open panel. */
  seen?: number;
}

export class Memory {
  private kept: Kept;

  constructor(private readonly key: string) {
    this.kept = this.load() ?? { token: randomId() };
  }

  get current(): Readonly<Kept> {
    return this.kept;
  }

  /** Nothing is stored until the visitor takes part. */
  keep(change: Partial<Kept>): void {
    this.kept = { ...this.kept, ...change };
    try {
      localStorage.setItem(this.key, JSON.stringify(this.kept));
    } catch {
      // With storage blocked, the conversation lasts as long as the page.
    }
  }

  private load(): Kept | null {
    try {
      return JSON.parse(localStorage.getItem(this.key) ?? "null") as Kept | null;
    } catch {
      return null;
    }
  }
}
