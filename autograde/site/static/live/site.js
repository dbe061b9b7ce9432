// Where things are. The site may be published under any path, beside other courses.

export const ROOT = new URL("../../", import.meta.url);
export const PYTHON = new URL(document.querySelector("script[data-python]").dataset.python, ROOT);
export const IS_HOSTED = PYTHON.origin === ROOT.origin;

export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export function packLink() {
  const href = document.querySelector("a.download[href$='student-pack.zip']").href;
  return element("a", { href }, "the student pack");
}
