// A stand-in for the provider's API:  node examples/isp/api.js [PORT]

import { createServer } from "node:http";

/** @type {Record<string, object>} */
const CUSTOMERS = {
  36647595: {
    name: "Ana",
    pay_link: "https://example.com/pagar/36647595",
    invoices: [
      { id: "A-1", status: "overdue", amount: 15300.5, due: "2027-01-10" },
      { id: "A-2", status: "paid", amount: 9000, due: "2026-12-10" },
      { id: "A-3", status: "overdue", amount: 1200.25, due: "2027-02-10" },
    ],
  },
  30111222: {
    name: "Luis",
    pay_link: "https://example.com/pagar/30111222",
    invoices: [{ id: "B-1", status: "paid", amount: 21000, due: "2027-01-10" }],
  },
};

/** How many overdue invoices each phone's account has. */
const LINES = new Map([["+541155550000", 2]]);

const server = createServer((request, response) => {
  const { pathname, searchParams } = new URL(request.url ?? "", "http://localhost");
  if (pathname === "/lines") {
    response.writeHead(200, { "content-type": "application/json" });
    response.end(JSON.stringify({ overdue: LINES.get(searchParams.get("phone") ?? "") ?? 0 }));
    return;
  }
  const dni = request.url?.match(/^\/customers\/(\d+)$/)?.[1];
  const customer = request.method === "GET" && dni ? CUSTOMERS[dni] : undefined;
  response.writeHead(customer ? 200 : 404, { "content-type": "application/json" });
  response.end(JSON.stringify(customer ?? { error: "not_found" }));
});

server.listen(Number(process.argv[2] ?? 8790), "127.0.0.1", () => {
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
  console.log(`http://127.0.0.1:${port}`);
});
