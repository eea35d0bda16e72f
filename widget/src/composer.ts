/** Where the visitor types and attaches files. */

import { MAX_BYTES, MAX_FILES, MAX_TEXT } from "./client.js";
import { button, element, icon } from "./dom.js";
import type { Texts } from "./texts.js";

export class Composer {
  readonly node: HTMLFormElement;
  private readonly field: HTMLTextAreaElement;
  private readonly chips = element("div", { class: "chips" });
  private readonly problem = element("p", { class: "notice", role: "alert" });
  private files: File[] = [];

  constructor(
    private readonly texts: Texts,
    private readonly send: (text: string, files: File[]) => void,
  ) {
    const { placeholder } = texts;
    const maxlength = String(MAX_TEXT);
    this.field = element("textarea", {
      rows: "1",
      maxlength,
      placeholder,
      "aria-label": placeholder,
    });
    this.field.addEventListener("keydown", (event) => {
      if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
      event.preventDefault();
      this.submit();
    });
    this.field.addEventListener("paste", (event) => {
      this.attach([...this.files, ...(event.clipboardData?.files ?? [])]);
    });

    const picker = element("input", { type: "file", multiple: "", hidden: "" });
    picker.addEventListener("change", () => {
      this.attach([...this.files, ...(picker.files ?? [])]);
      picker.value = "";
    });
    const pick = button(
      { class: "round", "aria-label": texts.attach },
      () => {
        picker.click();
      },
      icon("attach"),
    );
    const submit = element(
      "button",
      { class: "round primary", "aria-label": texts.send },
      icon("send"),
    );

    const row = element("div", { class: "row" }, picker, pick, this.field, submit);
    this.node = element("form", {}, this.problem, this.chips, row);
    this.node.addEventListener("submit", (event) => {
      event.preventDefault();
      this.submit();
    });
  }

  focus(): void {
    this.field.focus();
  }

  private attach(files: File[]): void {
    const size = files.reduce((sum, file) => sum + file.size, 0);
    const fits = files.length <= MAX_FILES && size <= MAX_BYTES;
    this.problem.textContent = fits ? "" : this.texts.tooLarge;
    if (fits) this.files = files;
    this.chips.replaceChildren(...this.files.map((file) => this.chip(file)));
    this.focus();
  }

  private chip(file: File): HTMLElement {
    const remove = () => {
      this.attach(this.files.filter((other) => other !== file));
    };
    const label = `${this.texts.remove} ${file.name}`;
    return button({ "aria-label": label }, remove, element("span", {}, file.name), icon("close"));
  }

  private submit(): void {
    const text = this.field.value.trim();
    if (!text && this.files.length === 0) return;
    this.send(text, this.files);
    this.field.value = "";
    this.attach([]);
  }
}
