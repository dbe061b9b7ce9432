// The two kinds of editor. Each gives `onChange` what is typed, and has `show` to set its text.

import * as cm from "../vendor/codemirror.js";
import { element } from "./site.js";

const KEYS = "Shift+Enter runs this. Tab indents; to leave the editor, press Escape and then Tab.";

// Code from a document or a chat has spaces and quotes that Python cannot read.
function plainCharacters(text) {
  return text.replace(/\p{Zs}/gu, " ").replace(/[‘’]/g, "'").replace(/[“”]/g, '"').replace(/^\t+/gm, (tabs) => "    ".repeat(tabs.length));
}

export function codeEditor({ label, text, onChange, onRun }) {
  const fromOutside = cm.Annotation.define();
  const run = () => { onRun(); return true; };
  const view = new cm.EditorView({
    doc: text,
    extensions: [
      cm.pythonLanguage,
      cm.syntaxHighlighting(cm.classHighlighter),
      cm.lineNumbers(),
      cm.history(),
      cm.bracketMatching(),
      cm.indentOnInput(),
      cm.indentUnit.of("    "),
      cm.keymap.of([
        { key: "Shift-Enter", run }, { key: "Mod-Enter", run },
        cm.indentWithTab, ...cm.defaultKeymap, ...cm.historyKeymap,
      ]),
      cm.EditorView.lineWrapping,
      cm.EditorView.clipboardInputFilter.of(plainCharacters),
      cm.EditorView.contentAttributes.of({ "aria-label": label, "aria-description": KEYS, tabindex: "0" }),
      cm.EditorView.updateListener.of(({ docChanged, transactions, state }) => {
        if (docChanged && !transactions.some((one) => one.annotation(fromOutside))) onChange(state.doc.toString());
      }),
    ],
  });
  view.dom.addEventListener("keydown", (event) => event.stopPropagation()); // the theme takes "/" for a shortcut
  return {
    node: element("div", { className: "live-code" }, view.dom, element("p", { className: "live-keys" }, KEYS)),
    show(insert) {
      if (insert === view.state.doc.toString()) return;
      view.dispatch({
        changes: { from: 0, to: view.state.doc.length, insert },
        annotations: [fromOutside.of(true), cm.isolateHistory.of("full")],
      });
    },
  };
}

export function textEditor({ label, text, onChange }) {
  const placeholder = "Your answer. You may use Markdown, and $…$ for maths.";
  const node = element("textarea", { value: text, rows: 6, placeholder, ariaLabel: label });
  node.addEventListener("input", () => onChange(node.value));
  return {
    node,
    show(value) {
      if (value !== node.value) node.value = value;
    },
  };
}
