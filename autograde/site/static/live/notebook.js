// From the work on a page to a notebook's file, and back.

import { sourceOf } from "./work.js";

export class NotThisNotebook extends Error {}

export function toFile(work) {
  const cells = work.cells.map((cell) => {
    const text = work.text(cell).toWellFormed();
    const source = text === cell.start ? cell.source : text;
    return { ...work.notebook.cells[cell.index], source: source.split(/(?<=\n)/) };
  });
  return `${JSON.stringify({ ...work.notebook, cells }, null, 1)}\n`;
}

// The file's answers by cell, and the number of cells that the student added. The page has no cells
// to spare, so an added one joins an answer, or else is left out.
export function fromFile(work, content) {
  const found = cellsOf(content).map((cell) => ({
    own: counterpart(work, cell),
    type: cell.cell_type,
    text: sourceOf(cell).replace(/\r\n?/g, "\n"),
    grading: cell.metadata?.nbgrader,
  }));
  const [theirs, ours] = [found.map(({ text }) => text), work.cells.map(({ source }) => source)].map(assignmentIn);
  if ((theirs && theirs !== ours) || !found.some(({ own }) => own?.isOwn)) {
    throw new NotThisNotebook(`it does not have the exercises of ${work.file}`);
  }
  const pieces = new Map();
  let [joined, leftOut] = [0, 0];
  found.forEach(({ own, text, grading }, place) => {
    const isGiven = own ? !own.isOwn : grading?.grade_id && !grading.solution;
    if (!text.trim() || isGiven) return;
    if (own && text.trim() === own.source.trim()) return;
    const home = own ?? (grading?.solution ? undefined : homeOf(found, place));
    if (home) pieces.set(home, [...(pieces.get(home) ?? []), text]);
    if (!own) home ? joined++ : leftOut++;
  });
  const texts = new Map([...pieces].map(([cell, parts]) => [cell, parts.join("\n\n")]));
  return { texts, joined, leftOut };
}

function assignmentIn(sources) {
  return sources.join("\n").match(/^check = Checker\(["'](.+)["']\)/m)?.[1];
}

function cellsOf(content) {
  try {
    return JSON.parse(content).cells.filter((cell) => cell.cell_type && cell.source !== undefined);
  } catch {
    throw new NotThisNotebook("it is not a Jupyter notebook, or it is damaged");
  }
}

// By nbgrader's id. Where that was dropped or has changed, by the cell's own id or by its text.
function counterpart(work, cell) {
  const released = (own) => work.notebook.cells[own.index];
  return work.cells.find((own) => own.name === cell.metadata?.nbgrader?.grade_id)
    ?? work.cells.find((own) => cell.id && released(own).id === cell.id)
    ?? work.cells.find((own) => !own.isOwn && own.source.trim() === sourceOf(cell).trim())
    ?? work.cells.find((own) => cell.metadata?.nbgrader?.solution && work.fits(own, sourceOf(cell)));
}

// Text belongs to a written answer just above it. Code counts for the next test, so it belongs to
// the answer that the test is about.
function homeOf(found, place) {
  const known = (cells) => cells.map(({ own }) => own).filter(Boolean);
  const [above, below] = [known(found.slice(0, place)), known(found.slice(place))];
  if (found[place].type !== "code") return above.at(-1)?.role === "written" ? above.at(-1) : undefined;
  const next = below.find((cell) => cell.role === "answer" || cell.role === "test");
  return next?.role === "test" ? above.findLast((cell) => cell.role === "answer") : next;
}
