/** The web chat's two calls to the server. */

export interface Line {
  /** The lines of one turn share it. */
  id: number;
  from: "customer" | "bot" | "staff";
  /** On the visitor's own lines, the id of the draft. */
  draft?: string;
  text: string;
  options: string[];
  files: { name: string; mediaType: string; url: string }[];
}

export interface News {
  lines: Line[];
  /** Whether the bot has yet to answer. */
  typing: boolean;
}

export interface Draft {
  id: string;
  text: string;
  tap?: { message: number; option: number };
  files: File[];
}

export const MAX_TEXT = 4000;
export const MAX_FILES = 5;
export const MAX_BYTES = 10_000_000;

/** The server answered, and asking again would change nothing. */
export class Refusal extends Error {}

export class Client {
  constructor(
    private readonly channelUrl: string,
    private readonly token: string,
  ) {}

  /** The lines after the given one. With `wait`, the answer is held until there are some. */
  async read(after: number, wait: boolean, signal: AbortSignal): Promise<News> {
    const response = await this.request(`?after=${String(after)}&wait=${String(wait)}`, { signal });
    const { items, typing } = (await response.json()) as { items: Line[]; typing: boolean };
    const absolute = (url: string) => new URL(url, `${this.channelUrl}/`).href;
    const lines = items.map((line) => ({
      ...line,
      files: line.files.map((file) => ({ ...file, url: absolute(file.url) })),
    }));
    return { lines, typing };
  }

  /** Sending the same draft again is harmless. */
  async send({ files, ...message }: Draft): Promise<void> {
    const attachments = await Promise.all(files.map(encode));
    await this.request("", { method: "POST", body: JSON.stringify({ ...message, attachments }) });
  }

  private async request(query: string, init: RequestInit): Promise<Response> {
    const response = await fetch(`${this.channelUrl}/messages${query}`, {
      ...init,
      credentials: "omit",
      headers: { authorization: `Bearer ${this.token}`, "content-type": "application/json" },
    });
    if (response.ok) return response;
    const mayPass = response.status === 429 || response.status >= 500;
    throw new (mayPass ? Error : Refusal)(await response.text());
  }
}

async function encode(file: File) {
  const reader = new FileReader();
  await new Promise((resolve, reject) => {
    reader.onload = resolve;
    reader.onerror = reject;
    reader.readAsDataURL(file);
  });
  const url = reader.result as string;
  const mediaType = file.type || "application/octet-stream";
  return { name: file.name, mediaType, data: url.slice(url.lastIndexOf(",") + 1) };
}

/** Unlike `crypto.randomUUID`, this works on pages served without HTTPS. */
export function randomId(): string {
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}
