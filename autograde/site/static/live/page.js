// Brings a page's editors and buttons to life. Python is loaded only when something is run.

import { liveBar, showOrphans } from "./bar.js";
import { LiveCell } from "./cell.js";
import { IS_HOSTED, PYTHON, element } from "./site.js";
import { Work, rehome } from "./work.js";

const SOURCE = IS_HOSTED ? "this site" : `${PYTHON.host}, where the Pyodide project publishes it`;
const ORIGIN = `The first run downloads Python, about 20 MB, from ${SOURCE}. Your code stays on your device.`;

const works = [...document.querySelectorAll(".live-data")].map((data) => new Work(JSON.parse(data.textContent)));
const orphans = document.querySelector(".live-orphans"); // on an assignment's own page
if (orphans) showOrphans(orphans, rehome(works));

for (const work of works) {
  const parts = (kind) => [...document.querySelectorAll(kind)].filter((node) => node.dataset.notebook === work.file);
  parts(".live-bar").forEach((node) => liveBar(node, work));
  parts(".live-cell").forEach((node) => new LiveCell(node, work));
}
for (const buttons of document.querySelectorAll(".live-cell .live-buttons")) {
  buttons.after(element("p", { className: "live-origin" }));
}
document.querySelectorAll(".live-origin").forEach((node) => { node.textContent = ORIGIN; });
document.querySelectorAll(".live-hosted").forEach((node) => { node.hidden = !IS_HOSTED; });
document.querySelectorAll(".live-waiting").forEach((node) => node.remove());
document.querySelectorAll(".live-ready").forEach((node) => { node.hidden = false; });
