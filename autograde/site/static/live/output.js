// What one run shows under its cell. Each method is named after a message from the worker.

import { IS_HOSTED, PYTHON, element, packLink } from "./site.js";

const ADVICE = [
  [/^TabError|^SyntaxError: invalid non-printable/m,
    "That line has a character that only looks like spaces, as pasted code often does. Type its spaces again."],
  [/^SyntaxError: 'return' outside function/m,
    "Indent your lines by four spaces, so that they are inside the function. Until then it is checked without them."],
];

const code = (text) => element("code", {}, text);

export class Output {
  passed = false;
  #cell = "";
  #panel = null;
  #hasFailed = false;
  #hasWarned = false; // in the latest cell
  #number = null; // that the latest cell ended in

  // `points` are those of the last cell, if it is an ordinary nbgrader test.
  constructor(node, points) {
    Object.assign(this, { node, points });
  }

  get hasVerdict() {
    return this.passed || this.#hasFailed || this.#panel !== null;
  }

  running() {
    [this.passed, this.#hasFailed, this.#panel] = [false, false, null];
    this.node.replaceChildren();
  }

  cell({ name }) {
    [this.#cell, this.#hasWarned, this.#number] = [name, false, null];
  }

  warned(message) {
    this.#hasWarned = true;
    this.printed(message);
  }

  number({ value }) {
    this.#number = value;
  }

  printed({ text }) {
    const last = this.node.lastElementChild;
    if (last?.matches(".live-printed")) last.append(text);
    else this.node.append(element("pre", { className: "live-printed", tabIndex: 0 }, text));
  }

  pictures({ drawn, left_out: curves }) {
    const alt = "The plot that this cell drew";
    this.node.append(...drawn.map((data) => element("img", { alt, src: `data:image/png;base64,${data}` })));
    if (curves) {
      this.#note("The plot is left out, since the Python on this page does not have Matplotlib. That is not an error ",
        "of yours. To see it, download the notebook and run it in JupyterLab with ", packLink(), ".",
        curves.length ? " Here are points on its curves." : "");
    }
    if (curves?.length) this.node.append(element("pre", { className: "live-curves" }, curves.join("\n\n")));
  }

  error({ text }) {
    this.#hasFailed = true;
    this.node.append(element("pre", { className: "live-error" }, text));
    for (const [error, advice] of ADVICE) if (error.test(text)) this.#note(advice);
  }

  blank({ name }) {
    this.#hasFailed = true;
    this.#note("Your answer ", code(name), " is not written yet: it still raises ", code("NotImplementedError"), ".");
  }

  narrow({ name }) {
    this.#note("Not checked: ", code(name), ". In a browser, a few of NumPy's functions refuse integers of 64 bits. ",
      "That is not an error of yours. Add ", code(".astype(int)"), " to the array of integers, which does no harm elsewhere.");
  }

  above({ name, text }) {
    this.#note("Further up, a line of ", code(name), " failed, and was skipped: ", code(text));
  }

  panel({ html, passed }) {
    this.#panel ??= this.node.appendChild(element("div", {}));
    this.#panel.innerHTML = html;
    this.passed = passed;
  }

  done({ absent }) {
    for (const one of absent) this.#absence(one);
    if (this.points !== undefined && !this.#hasFailed && !absent.length) this.#scoreTest();
    if (!this.node.hasChildNodes()) this.#note("It ran, and printed nothing.");
  }

  stopped() {
    if (!this.#cell) this.running();
    this.#note("Stopped. Your work is unchanged.");
  }

  // After a verdict, all that is lost is the rest of the search for the line at fault.
  hung() {
    if (!this.#panel) this.#note("The cell ", code(this.#cell), " did not finish, and was stopped. Look for a loop that never ends.");
  }

  crashed({ reason }) {
    if (this.#panel) return;
    this.#note("Python broke down in the cell ", code(this.#cell), `: ${reason}. Look for endless recursion `,
      "or a huge array. Your work is unchanged, and the next run starts Python afresh.");
  }

  unavailable({ reason }) {
    this.running();
    this.#note(`Python could not be loaded from ${IS_HOSTED ? "this site" : PYTHON.host}: ${reason}. `,
      "You may be offline, or your network may block it. Your work is unchanged. Try again, or download ",
      packLink(), " and work in JupyterLab.");
  }

  // By nbgrader's rules.
  #scoreTest() {
    if (this.#hasWarned) this.#note("The test printed a warning, and the grader gives 0 for that.");
    else if (this.#number !== null && this.#number < this.points) this.#note(`The test gives ${this.#number} of ${this.points} points.`);
    else {
      this.passed = true;
      this.#note("The tests that are shown here pass. The grader may have more. It also gives 0 if NumPy warns ",
        "of an overflow or a division by zero, which this page cannot see.").classList.add("live-passed");
    }
    this.#hasFailed = !this.passed;
  }

  #absence({ exercises, module, package: known }) {
    const unchecked = exercises.length ? ["Not checked: ", code(exercises.join(", ")), ". "] : [];
    this.#note(...unchecked, "This needs ", code(module), ", which the Python on this page does not have. ",
      known ? "That is not an error of yours. " : "If the name is spelt right, that is not an error of yours. ",
      "Do without it, or download the notebook and run it in JupyterLab with ", packLink(), ".");
  }

  #note(...words) {
    return this.node.appendChild(element("p", { className: "live-note" }, ...words));
  }
}
