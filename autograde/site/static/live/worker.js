// Loads Pyodide and the course's files, and hands each job to autograde.check.browser.cells.

const SIGALRM = 14;
const MS_BETWEEN_ALARMS = 100;

let python = null;
const folders = new Set(); // that have been unpacked
const loaded = new Set(); // packages

onmessage = async ({ data: job }) => {
  try {
    python ??= await start(job);
    await unpack(job);
    let absent = run(job);
    while (absent.some((one) => canLoad(one, job))) {
      await load(python.pyodide, absent.filter((one) => canLoad(one, job)).map((one) => one.package));
      absent = run(job);
    }
    postMessage({ kind: "done", absent });
  } catch (error) {
    const reason = error.message.trim().split("\n").at(-1); // of a traceback, the last line
    postMessage({ kind: error instanceof Unavailable ? "unavailable" : "crashed", reason });
  }
};

class Unavailable extends Error {}

async function start({ python: indexURL, root, isHosted }) {
  try {
    say("Downloading Python");
    const { loadPyodide } = await import(`${indexURL}pyodide.mjs`);
    const pyodide = await loadPyodide({ indexURL, env: { MPLBACKEND: "agg" }, stdin: () => null });
    await load(pyodide, ["numpy"]);
    say("Starting Python");
    pyodide.unpackArchive(await bundle(`${root}_static/live/library.bundle`), "zip", { extractDir: "/course" });
    pyodide.pyimport("sys").path.append("/course");
    if (isHosted) pyodide.pyimport("autograde.check.browser.pictures").do_without_matplotlib();
    pyodide.setInterruptBuffer(alarm);
    return { pyodide, cells: pyodide.pyimport("autograde.check.browser.cells") };
  } catch (error) {
    throw new Unavailable(error.message);
  }
}

async function load(pyodide, packages) {
  say(`Downloading ${packages.join(" and ")}`);
  const problems = [];
  await pyodide.loadPackage(packages, { messageCallback() {}, errorCallback: (text) => problems.push(text) });
  if (problems.length) throw new Unavailable(problems.at(-1));
  packages.forEach((name) => loaded.add(name));
}

// As in Jupyter, the code runs in the notebook's folder.
async function unpack({ root, page, files }) {
  const { pyodide } = python;
  const folder = `/${page}`;
  if (!folders.has(folder)) pyodide.unpackArchive(await bundle(`${root}${page}.bundle`), "zip", { extractDir: folder });
  folders.add(folder);
  pyodide.FS.chdir(folder);
  for (const [name, text] of Object.entries(files)) pyodide.FS.writeFile(name, text);
}

async function bundle(url) {
  return (await fetch(url, { cache: "no-cache" })).arrayBuffer();
}

// Returns the modules that were wanted and are not there, each with Pyodide's package for it, if any,
// and the exercises that went unchecked.
function run({ cells }) {
  const wanted = [];
  postMessage({ kind: "running" });
  python.cells.run(JSON.stringify(cells), (text) => {
    const message = JSON.parse(text);
    if (message.kind === "absent") wanted.push(message);
    else postMessage(message);
  }, (seconds) => { alarm.due = seconds ? performance.now() + 1000 * seconds : Infinity; });
  const packages = Object.values(python.pyodide.lockfile.packages);
  return [...new Set(wanted.map((one) => one.package))].map((module) => ({
    module,
    package: packages.find((one) => one.imports.includes(module))?.name,
    exercises: [...new Set(wanted.filter((one) => one.package === module && one.name).map((one) => one.name))],
  }));
}

function canLoad(absent, { isHosted }) {
  return !isHosted && absent.package && !loaded.has(absent.package);
}

// Pyodide keeps reading item 0 of its interrupt buffer for a signal. A real buffer would have to be
// shared with the page, which needs headers that a static host cannot set. This one reads the clock.
const alarm = {
  due: Infinity,
  get 0() {
    if (performance.now() < this.due) return 0;
    this.due = performance.now() + MS_BETWEEN_ALARMS;
    return SIGALRM;
  },
  set 0(_) {},
};

// Pyodide tells of neither a download's progress nor its failure, so both are watched here.
const progress = { step: "", bytes: 0 };
const plainFetch = fetch;

function say(step = progress.step) {
  progress.step = step;
  postMessage({ kind: "loading", text: `${step}… ${(progress.bytes / 1e6).toFixed(1)} MB` });
}

globalThis.fetch = async (url, options) => {
  const file = String(url).split("/").at(-1);
  try {
    const response = await plainFetch(url, options).catch(() => { throw new Error("no answer came"); });
    if (!response.ok) throw new Error(`the answer was error ${response.status}`);
    const chunks = [];
    await response.body.pipeTo(new WritableStream({
      write(chunk) {
        chunks.push(chunk);
        progress.bytes += chunk.length;
        say();
      },
    }));
    // Not every host knows this type, and without it the browser refuses the file.
    return new Response(new Blob(chunks), { headers: file.endsWith(".wasm") ? { "Content-Type": "application/wasm" } : {} });
  } catch (error) {
    postMessage({ kind: "unavailable", reason: `for ${file}, ${error.message}` });
    return new Promise(() => {}); // the page ends this worker
  }
};
