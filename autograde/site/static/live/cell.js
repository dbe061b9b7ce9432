// One cell on the page: its editor, if it has one, and the button that runs it.

import { download } from "./bar.js";
import { codeEditor, textEditor } from "./editor.js";
import { toFile } from "./notebook.js";
import { Output } from "./output.js";
import { submit } from "./python.js";
import { element } from "./site.js";

const SECONDS = { answer: 10, test: 30, setup: 30, summary: 30, given: 120, experiment: 300 }; // for a statement

export class LiveCell {
  #stop = null; // while it runs
  #ranWith = null; // the text that the output belongs to
  #passedWith = null;

  constructor(node, work) {
    Object.assign(this, { node, work, cell: work.cells[node.dataset.cell], last: work.cells[node.dataset.last] });
    if (this.cell.isOwn) this.#addEditor();
    this.#button("run")?.addEventListener("click", () => this.#run());
    this.#button("stop")?.addEventListener("click", () => this.#stop());
    this.#button("reset")?.addEventListener("click", () => this.#reset());
    this.#button("back")?.addEventListener("click", () => this.#bringBack());
  }

  #part(name) {
    return this.node.querySelector(`.live-${name}`);
  }

  #button(action) {
    return this.node.querySelector(`[data-action=${action}]`);
  }

  #addEditor() {
    const { work, cell } = this;
    const isCode = cell.role === "answer";
    this.editor = (isCode ? codeEditor : textEditor)({
      label: `Your ${isCode ? "code for" : "answer to"} ${cell.name.replaceAll("_", " ")}`,
      text: work.text(cell),
      onChange: (text) => work.write(cell, text),
      onRun: () => this.#run(),
    });
    this.#part("editor").replaceWith(this.editor.node);
    work.addEventListener("change", () => this.#refresh());
    work.addEventListener("edit", ({ detail }) => detail === cell && this.#announce());
    this.#refresh();
  }

  #refresh() {
    const text = this.work.text(this.cell);
    this.editor.show(text);
    this.#warnIfUnsaved();
    this.#button("back").hidden = !this.work.earlier(this.cell).length;
    if (this.cell.role !== "answer") return;
    this.#button("reset").hidden = text === this.cell.start;
    if (!this.#stop && this.#ranWith !== null) {
      this.#part("status").textContent = text === this.#ranWith ? "" : "Edited since the result below.";
    }
  }

  #warnIfUnsaved() {
    const warning = this.#part("warning");
    if (this.work.isSaved(this.cell)) warning.replaceChildren();
    else if (!warning.hasChildNodes()) {
      warning.append(
        "This could not be saved: the browser's storage is full or switched off. It will be lost when you leave the page. ",
        element("button", { type: "button", onclick: () => download(this.work) }, "Download your work"),
      );
    }
  }

  #reset() {
    this.work.replace(this.cell, this.cell.start);
    this.#ranWith = null;
    for (const part of ["output", "status"]) this.#part(part).replaceChildren();
    this.#button("back").focus();
  }

  #bringBack() {
    this.work.bringBack(this.cell);
    this.node.querySelector("textarea, [data-action=run]").focus();
  }

  #run() {
    if (this.#stop) return;
    const { work, last } = this;
    const isOrdinaryTest = last.role === "test" && !last.checked;
    const points = isOrdinaryTest ? work.notebook.cells[last.index].metadata.nbgrader.points ?? 0 : undefined;
    const output = new Output(this.#part("output"), points);
    this.#ranWith = work.text(this.cell);
    this.#part("status").textContent = "Waiting for another cell…";
    this.#stop = submit(work.page, this.#cellsToRun(), { [work.file]: toFile(work) }, (message) => this.#hear(message, output));
    this.#showBusy(true);
  }

  // Those above come first, as in the grader. Keyed checks matter to the summary alone.
  #cellsToRun() {
    const { work, cell: first, last } = this;
    const isNeeded = (cell) => cell.checked ? last.role === "summary" : ["setup", "given", "answer", "test"].includes(cell.role);
    return work.cells.slice(0, last.index + 1)
      .filter((cell) => cell.index >= first.index || isNeeded(cell))
      .map((cell) => ({
        name: cell.name,
        source: work.text(cell),
        seconds: SECONDS[cell.role],
        is_shown: cell.index >= first.index && cell.role !== "setup",
      }));
  }

  #hear(message, output) {
    output[message.kind]?.(message);
    const status = this.#part("status");
    if (message.kind === "loading") status.textContent = message.text;
    if (message.kind === "running") {
      status.textContent = "Running…";
      document.querySelectorAll(".live-cell .live-origin").forEach((notice) => notice.remove());
    }
    if (message.kind === "panel" && !message.passed) status.textContent = "Looking for the cause…";
    if (["done", "stopped", "hung", "crashed", "unavailable"].includes(message.kind)) this.#finish(output);
  }

  #finish(output) {
    this.#stop = null;
    this.#part("status").textContent = "";
    this.#showBusy(false);
    if (this.cell.isOwn) this.#refresh();
    if (!output.hasVerdict) return;
    this.#passedWith = output.passed ? this.#ranWith : null;
    this.#announce();
  }

  // For ../progress.js. A pass holds only for the text that was checked.
  #announce() {
    const passed = this.work.text(this.cell) === this.#passedWith;
    const { page, exercise } = this.node.dataset;
    if (exercise) document.dispatchEvent(new CustomEvent("course:exercise", { detail: { page, exercise, passed } }));
  }

  #showBusy(isBusy) {
    if (document.activeElement === this.#button("stop")) this.#button("run").focus();
    this.#button("run").ariaDisabled = isBusy;
    this.#button("stop").hidden = this.node.querySelector("progress").hidden = !isBusy;
    for (const part of ["output", "status"]) this.#part(part).ariaBusy = isBusy;
  }
}
