"""Cauce's engine in Python, through wasmtime.

    pip install wasmtime
    python cauce.py ../../dist/plugin/cauce.wasm ../isp/flows/no-internet.json
"""

import json
import sys
import time
from pathlib import Path
from typing import Any

import wasmtime


class Cauce:
    def __init__(self, module_path: str) -> None:
        self.store = wasmtime.Store()
        module = wasmtime.Module.from_file(self.store.engine, module_path)
        self.exports = wasmtime.Instance(self.store, module, []).exports(self.store)
        if self.exports["cauce_abi"](self.store) != 1:
            raise RuntimeError("this module has another ABI")

    def exchange(self, operation: str, text: str) -> str:
        name, body = operation.encode(), text.encode()
        memory = self.exports["memory"]
        address = self.exports["cauce_input"](self.store, len(name) + len(body))
        memory.write(self.store, name + body, address)
        address, length = divmod(self.exports["cauce_call"](self.store, len(name), len(body)), 1 << 32)
        return memory.read(self.store, address, address + length).decode()

    def call(self, operation: str, **fields: Any) -> Any:
        answer = json.loads(self.exchange(operation, json.dumps(fields)))
        if "error" in answer:
            raise ValueError(answer["error"]["message"])
        return answer["ok"]


def get_customer(dni: str) -> dict[str, Any]:
    """Stands in for a request to the company's API."""
    invoices = [{"status": "overdue", "amount": 15300.5}]
    return {"name": "Ana", "pay_link": f"https://example.com/pagar/{dni}", "invoices": invoices}


if __name__ == "__main__":
    cauce = Cauce(sys.argv[1])
    flow = cauce.call("compile", flow=Path(sys.argv[2]).read_text("utf-8"), locale="es-AR")["flow"]
    state = None
    for text in ["no tengo internet", "es 20-36647595-1"]:
        step = cauce.call("turn", flow=flow, state=state, text=text, now=int(time.time() * 1000))
        while "call" in step:
            body = get_customer(**step["call"]["params"])
            step = cauce.call("answer", turn=step["turn"], status=200, body=body)
        state = step.get("state")
        print(f"> {text}", *(message["text"] for message in step["messages"]), sep="\n")
