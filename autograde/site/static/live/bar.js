// The buttons that download and load a notebook.

import { NotThisNotebook, fromFile, toFile } from "./notebook.js";
import { element } from "./site.js";

const counted = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;

export function download(work) {
  const href = URL.createObjectURL(new Blob([toFile(work)], { type: "application/x-ipynb+json" }));
  element("a", { href, download: work.file }).click();
}

export function liveBar(node, work) {
  node.querySelector("[data-action=download]").addEventListener("click", () => download(work));
  const input = node.querySelector("input[type=file]");
  if (!input) return;
  node.querySelector("[data-action=choose]").addEventListener("click", () => input.click());
  input.addEventListener("change", async () => {
    const [file] = input.files;
    if (file) load(node, work, file.name, await file.text());
    input.value = "";
  });
}

function load(node, work, name, content) {
  const status = node.querySelector(".live-status");
  try {
    const { texts, joined, leftOut } = fromFile(work, content);
    const replaced = [...texts].filter(([cell, text]) => work.replace(cell, text)).map(([cell]) => cell.name);
    status.textContent = [
      `Loaded ${counted(texts.size, "answer")} from ${name}. Where it has none, this page keeps its own.`,
      replaced.length && `It replaced your work on ${replaced.join(", ")}. To take that back, press “Bring back my earlier version” there.`,
      joined && `The text of ${counted(joined, "cell")} that you added is now in the answer next to it.`,
      leftOut && `This page has no place for ${counted(leftOut, "cell")} of yours, so keep your file.`,
    ].filter(Boolean).join(" ");
  } catch (error) {
    if (!(error instanceof NotThisNotebook)) throw error;
    status.textContent = `${name} was not loaded: ${error.message}. Your work here is unchanged.`;
  }
}

export function showOrphans(fold, orphans) {
  for (const { name, text } of orphans) {
    fold.hidden = false;
    fold.append(element("p", {}, element("code", {}, name)), element("pre", {}, text));
  }
}
