// What the reader has written in one notebook. Each answer is plain text under a key of its own in
// localStorage, so two tabs never overwrite each other's answers, and any later site can read it.

import { ROOT } from "./site.js";

const BLANK_PAGE = "YOUR ANSWER HERE"; // nbgrader's

export const sourceOf = (cell) => [cell.source].flat().join("");

const prefixOf = (page) => `course:${ROOT.pathname}:work:${page}/`;

export class Work extends EventTarget {
  #prefix;
  #earlierPrefix;
  #unsaved = new Map(); // what the browser refused to store, by key

  constructor({ page, file, cells, notebook }) {
    super();
    Object.assign(this, { page, file, notebook });
    this.cells = cells.map((cell, index) => {
      const source = sourceOf(notebook.cells[index]);
      const isOwn = cell.role === "answer" || cell.role === "written";
      return { ...cell, index, source, isOwn, start: source.trim() === BLANK_PAGE ? "" : source };
    });
    this.#prefix = `${prefixOf(page)}${file}:`;
    this.#earlierPrefix = `course:${ROOT.pathname}:earlier:${page}/${file}:`;
    for (const event of ["storage", "pageshow"]) addEventListener(event, () => this.#announce());
    addEventListener("beforeunload", (event) => this.#unsaved.size && event.preventDefault());
  }

  text(cell) {
    return cell.isOwn ? this.#read(this.#prefix + cell.name) ?? cell.start : cell.source;
  }

  // All that `replace` has taken out of the cell, with the latest first.
  earlier(cell) {
    const versions = JSON.parse(this.#read(this.#earlierPrefix + cell.name) ?? "[]");
    return versions.filter((text) => text !== this.text(cell));
  }

  isSaved(cell) {
    return !this.#unsaved.has(this.#prefix + cell.name);
  }

  write(cell, text) {
    this.#store(this.#prefix + cell.name, text, text === cell.start);
    this.dispatchEvent(new CustomEvent("edit", { detail: cell })); // in this tab only
    this.#announce();
  }

  // Returns whether the cell had other work in it.
  replace(cell, text) {
    const before = this.text(cell);
    if (before === text) return false;
    this.#keepEarlier(cell, [before, ...this.earlier(cell)]);
    this.write(cell, text);
    return before !== cell.start;
  }

  // Each call gives the next older version, and in the end they come round again.
  bringBack(cell) {
    const [latest, ...older] = this.earlier(cell);
    this.#keepEarlier(cell, [...older, this.text(cell)]);
    this.write(cell, latest);
  }

  // Whether the text defines the keyed exercise of this answer, whatever its cell was called.
  fits(cell, text) {
    const name = cell.role === "answer" && this.cells[cell.index + 1]?.checked;
    return Boolean(name) && new RegExp(`^((def|class) +${name}\\b|${name} *=)`, "m").test(text);
  }

  // Takes over what an earlier release saved under another name. Returns whether it did.
  adopt({ key, name, text }) {
    const cell = this.cells.find((one) => one.isOwn && (one.name === name || this.fits(one, text)));
    if (!cell || this.text(cell) !== cell.start) return false;
    this.write(cell, text);
    if (this.isSaved(cell)) localStorage.removeItem(key);
    return true;
  }

  keys() {
    return this.cells.filter((cell) => cell.isOwn).map((cell) => this.#prefix + cell.name);
  }

  #keepEarlier(cell, versions) {
    const kept = versions.filter((text) => text !== cell.start);
    this.#store(this.#earlierPrefix + cell.name, JSON.stringify(kept), !kept.length);
  }

  #read(key) {
    return this.#unsaved.get(key) ?? unlessBlocked(() => localStorage.getItem(key), null);
  }

  #store(key, text, isDefault) {
    try {
      if (isDefault) localStorage.removeItem(key);
      else localStorage.setItem(key, text);
      this.#unsaved.delete(key);
    } catch {
      this.#unsaved.set(key, text);
    }
  }

  #announce() {
    this.dispatchEvent(new Event("change"));
  }
}

// Given all the notebooks of an assignment, moves answers whose notebook or cell has been renamed.
// Returns those that no cell takes.
export function rehome(works) {
  const current = works.flatMap((work) => work.keys());
  return unlessBlocked(() => Object.keys(localStorage), [])
    .filter((key) => key.startsWith(prefixOf(works[0].page)) && !current.includes(key))
    .map((key) => ({ key, name: key.split(".ipynb:").at(-1), text: localStorage.getItem(key) }))
    .filter((orphan) => !works.some((work) => work.adopt(orphan)));
}

function unlessBlocked(read, otherwise) {
  try {
    return read();
  } catch {
    return otherwise;
  }
}
