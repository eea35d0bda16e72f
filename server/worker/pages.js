// The editor's static files, from Cloudflare's assets or from a folder on workerd, and the web
// chat's script.

import widget from "cauce-widget";

const POLICY = [
  "default-src 'self'",
  "script-src 'self' 'wasm-unsafe-eval'",
  "style-src 'self' 'unsafe-inline'",
  "img-src 'self' data: blob:",
  "media-src 'self' blob:",
  // Test calls go to the voice server, which has an address of its own.
  "connect-src 'self' ws: wss:",
  "object-src 'none'",
  "base-uri 'none'",
  "form-action 'self'",
  "frame-ancestors 'none'",
].join("; ");

const MEDIA_TYPES = new Map([
  ["css", "text/css; charset=utf-8"],
  ["html", "text/html; charset=utf-8"],
  ["ico", "image/x-icon"],
  ["js", "text/javascript; charset=utf-8"],
  ["json", "application/json"],
  ["png", "image/png"],
  ["svg", "image/svg+xml"],
  ["wasm", "application/wasm"],
  ["woff2", "font/woff2"],
]);

/**
 * @param {Request} request
 * @param {Fetcher | undefined} assets
 */
export async function servePage(request, assets) {
  if (request.method !== "GET" && request.method !== "HEAD") {
    return new Response("Method not allowed", { status: 405, headers: { allow: "GET, HEAD" } });
  }
  const path = new URL(request.url).pathname.replace(/\/$/, "/index.html");
  const mediaType = MEDIA_TYPES.get(path.slice(path.lastIndexOf(".") + 1));
  const file =
    path === "/widget.js"
      ? new Response(widget)
      : mediaType && (await assets?.fetch(`http://assets${path}`));
  if (!mediaType || !file || !file.ok) return new Response("Not found", { status: 404 });

  const headers = new Headers({
    "content-type": mediaType,
    "content-security-policy": POLICY,
    "x-content-type-options": "nosniff",
    "referrer-policy": "no-referrer",
    // The bundler puts a hash of their content in these files' names.
    "cache-control": path.startsWith("/assets/") ? "max-age=31536000, immutable" : "no-cache",
    vary: "accept-encoding",
  });
  // The runtime compresses a body to match this header.
  if (request.headers.get("accept-encoding")?.includes("gzip")) {
    headers.set("content-encoding", "gzip");
  }
  return new Response(file.body, { headers });
}
