// What the reader has written in one notebook. Each answer is plain text under a key of its own in
// localStorage, so two tabs never overwrite each other's answers, and any later site can read it.

import { ROOT } from "./site.js";

const BLANK_PAGE = "YOUR ANSWER HERE"; // nbgrader's

export const sourceOf = (cell) => [cell.source].flat().join("");

export class Work extends EventTarget {
  #prefix;
  #unsaved = new Map(); // what the browser refused to store, by name

  constructor({ page, file, cells, notebook }) {
    super();
    Object.assign(this, { page, file, notebook });
    this.cells = cells.map((cell, index) => {
      const source = sourceOf(notebook.cells[index]);
      const isOwn = cell.role === "answer" || cell.role === "written";
      return { ...cell, index, source, isOwn, start: source.trim() === BLANK_PAGE ? "" : source };
    });
    this.#prefix = `course:${ROOT.pathname}:work:${page}/${file}:`;
    for (const event of ["storage", "pageshow"]) addEventListener(event, () => this.#announce());
    addEventListener("beforeunload", (event) => this.#unsaved.size && event.preventDefault());
  }

  text(cell) {
    if (!cell.isOwn) return cell.source;
    return this.#unsaved.get(cell.name) ?? this.#stored(cell.name) ?? cell.start;
  }

  isSaved(cell) {
    return !this.#unsaved.has(cell.name);
  }

  write(cell, text) {
    try {
      if (text === cell.start) localStorage.removeItem(this.#prefix + cell.name);
      else localStorage.setItem(this.#prefix + cell.name, text);
      this.#unsaved.delete(cell.name);
    } catch {
      this.#unsaved.set(cell.name, text);
    }
    this.#announce();
  }

  // Pairs of a name and a text, for answers whose cells have been taken out of the assignment.
  orphans() {
    const current = this.cells.filter((cell) => cell.isOwn).map((cell) => cell.name);
    return unlessBlocked(() => Object.keys(localStorage), [])
      .filter((key) => key.startsWith(this.#prefix))
      .map((key) => key.slice(this.#prefix.length))
      .filter((name) => !current.includes(name))
      .map((name) => [name, this.#stored(name)]);
  }

  #stored(name) {
    return unlessBlocked(() => localStorage.getItem(this.#prefix + name), null);
  }

  #announce() {
    this.dispatchEvent(new Event("change"));
  }
}

function unlessBlocked(read, otherwise) {
  try {
    return read();
  } catch {
    return otherwise;
  }
}
