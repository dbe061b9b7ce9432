// The page's side of the worker that runs Python. It starts with the first job, and takes one at a time.

import { IS_HOSTED, PYTHON, ROOT } from "./site.js";

const SECONDS_OF_GRACE = 10; // after a limit, for code that no interrupt reaches
const SECONDS_OF_SILENCE = 90; // while Python loads

const queue = [];
let worker = null;
let watchdog;
let isLoading = false;

// `hear` gets each message about the job. The last is "done", "stopped", "hung", "crashed" or "unavailable".
// Returns a function that stops the job.
export function submit(page, cells, files, hear) {
  const job = { hear, request: { page, cells, files, root: ROOT.href, python: PYTHON.href, isHosted: IS_HOSTED } };
  if (queue.push(job) === 1) begin();
  return () => {
    if (job === queue[0]) finish({ kind: "stopped" });
    else if (queue.includes(job)) queue.splice(queue.indexOf(job), 1)[0].hear({ kind: "stopped" });
  };
}

function begin() {
  if (!worker) {
    worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
    worker.onmessage = ({ data }) => receive(data);
    worker.onerror = ({ message }) => finish({
      kind: isLoading ? "unavailable" : "crashed", reason: message ?? "the site did not answer",
    });
  }
  worker.postMessage(queue[0].request);
  receive({ kind: "loading", text: "Starting…" });
}

function receive(message) {
  if (["done", "crashed", "unavailable"].includes(message.kind)) return finish(message);
  if (message.kind === "loading") {
    isLoading = true;
    giveUpAfter(SECONDS_OF_SILENCE, { kind: "unavailable", reason: `nothing came for ${SECONDS_OF_SILENCE} seconds` });
  }
  if (message.kind === "limit") {
    isLoading = false;
    giveUpAfter(message.seconds + SECONDS_OF_GRACE, { kind: "hung" });
  }
  queue[0].hear(message);
}

function giveUpAfter(seconds, message) {
  clearTimeout(watchdog);
  watchdog = setTimeout(() => finish(message), 1000 * seconds);
}

function finish(message) {
  clearTimeout(watchdog);
  if (message.kind !== "done") {
    worker.onmessage = worker.onerror = null;
    worker.terminate();
    worker = null;
  }
  const job = queue.shift();
  if (queue.length) begin();
  job?.hear(message);
}
