// The host's own page for test calls. Its address may end in `#key=…&agent=…`.

import { call } from "./microphone.js";

const form = /** @type {HTMLFormElement} */ (document.querySelector("form"));
const button = /** @type {HTMLButtonElement} */ (form.querySelector("button"));
const status = /** @type {HTMLElement} */ (document.querySelector("[role=status]"));
const transcript = /** @type {HTMLElement} */ (document.querySelector("ol"));

/** @type {Awaited<ReturnType<typeof call>> | undefined} */
let line;

const given = new URLSearchParams(location.hash.slice(1));
for (const input of form.querySelectorAll("input")) input.value = given.get(input.name) ?? "";

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  if (line) return line.hangUp();
  const fields = new FormData(form);
  transcript.replaceChildren();
  button.disabled = true;
  try {
    line = await call({
      host: new URL(".", location.href).href,
      ticket: String(fields.get("key")),
      agent: String(fields.get("agent")),
      onEntry: ({ said }) => said?.text && show(said.speaker, said.text),
      onEnd: (error) => end(error ?? "The call has ended."),
    });
    button.textContent = "Hang up";
    status.textContent = "Speak, or type digits for the keypad.";
  } catch (error) {
    end(`The microphone cannot be used: ${error}`);
  }
  button.disabled = false;
});

document.addEventListener("keydown", ({ key }) => /^[\d*#]$/.test(key) && line?.press(key));

/** @param {string} className @param {string} textContent */
function show(className, textContent) {
  transcript.append(Object.assign(document.createElement("li"), { className, textContent }));
}

/** @param {string} why */
function end(why) {
  line = undefined;
  button.textContent = "Call";
  status.textContent = why;
}
