// Remembers, in this browser alone, what the reader has passed and where they stopped.
//
// Each fact has a key of its own in localStorage, so that two tabs never overwrite each other.
// After `course:ROOT:progress:1:`, where 1 is the version of this format, the keys are:
//   checks:PAGE:FINGERPRINT   "passed"
//   exercises:PAGE:NAME       "passed"
//   place                     "PAGE#ANCHOR"
// Anything else is ignored, and so is whatever this release of the site does not have.
(() => {
  const root = new URL("..", document.currentScript.src);
  const anyVersion = `course:${root.pathname}:progress:`;
  const prefix = `${anyVersion}1:`;
  // Written by progress.py. Only the front page has the headings.
  const { pages, headings } = JSON.parse(document.getElementById("course-progress").textContent);
  const here = pageAt(location);
  const KINDS = { checks: "quick checks", exercises: "exercises" };

  function pageAt(address) {
    return decodeURIComponent(address.pathname.slice(root.pathname.length)).replace(/\.html$/, "");
  }

  // Storage may be blocked or full. The site then remembers nothing.
  function withStorage(use) {
    try {
      return use(localStorage);
    } catch {
      return null;
    }
  }

  const read = (key) => withStorage((storage) => storage.getItem(prefix + key));
  const write = (key, value) => withStorage((storage) => storage.setItem(prefix + key, value));
  const remove = (key) => withStorage((storage) => storage.removeItem(prefix + key));
  const hasPassed = (kind, page, name) => read(`${kind}:${page}:${name}`) === "passed";

  function storedKeys() {
    return (withStorage(Object.keys) ?? []).filter((key) => key.startsWith(anyVersion));
  }

  function element(tag, properties, ...children) {
    const made = Object.assign(document.createElement(tag), properties);
    made.append(...children);
    return made;
  }

  function unspoken(text) {
    const made = element("span", {}, text);
    made.setAttribute("aria-hidden", "true");
    return made;
  }

  function markTasks() {
    for (const right of document.querySelectorAll(".fp-check > .fp-right")) {
      const check = right.parentElement;
      check.querySelector(".progress-passed")?.remove();
      if (hasPassed("checks", here, right.getAttribute("name"))) {
        check.append(element("div", { className: "progress-passed" }, unspoken("✓ "), "Passed"));
      }
    }
    for (const exercise of document.querySelectorAll("[data-exercise]")) {
      const { page = here, exercise: name } = exercise.dataset;
      exercise.toggleAttribute("data-passed", hasPassed("exercises", page, name));
    }
  }

  function markLink(link) {
    link.querySelector(".progress-mark")?.remove();
    const page = pageAt(link);
    const kinds = Object.keys(KINDS).filter((kind) => pages[page]?.[kind]?.length);
    const results = kinds.flatMap((kind) => pages[page][kind].map((name) => hasPassed(kind, page, name)));
    const passed = results.filter(Boolean).length;
    if (!passed) return;
    const words = `${passed} of ${results.length} ${kinds.map((kind) => KINDS[kind]).join(" and ")} passed`;
    const shown = unspoken(passed === results.length ? "✓" : `${passed}/${results.length}`);
    shown.title = words;
    const spoken = element("span", { className: "visually-hidden" }, `, ${words}`);
    const mark = element("span", { className: "progress-mark" }, shown, spoken);
    mark.classList.toggle("progress-complete", passed === results.length);
    link.append(mark);
  }

  function linkToPlace() {
    const [page, anchor] = (read("place") ?? "").split("#");
    if (!Object.hasOwn(headings, page)) return null;
    const titles = headings[page];
    const isSection = anchor && Object.hasOwn(titles, anchor);
    const path = `${page.split("/").map(encodeURIComponent).join("/")}.html`;
    const href = new URL(isSection ? `${path}#${anchor}` : path, root);
    return element("a", { href }, `Continue with ${titles[""]}${isSection ? `: ${titles[anchor]}` : ""}`);
  }

  function offerBox() {
    if (!document.querySelector("[data-continue]")) {
      const box = element("div", {});
      box.dataset.continue = "";
      document.querySelector("article h1")?.after(box);
    }
    return document.querySelector("[data-continue]");
  }

  function offer() {
    const box = offerBox();
    box?.replaceChildren();
    if (!storedKeys().length) return;
    const link = linkToPlace();
    const button = element("button", { type: "button", onclick: forget }, "Forget my progress");
    const note = element("div", {}, "Your progress is kept in this browser only. ", button);
    box?.append(element("div", { className: "progress-offer" }, ...(link ? [link] : []), note));
  }

  function forget() {
    if (!confirm("Forget what you have passed and where you stopped? Your saved answers stay.")) return;
    for (const key of storedKeys()) localStorage.removeItem(key);
    show();
    const done = element("p", { className: "progress-offer", tabIndex: -1 }, "Your progress is forgotten.");
    offerBox().append(done);
    done.focus();
  }

  function show() {
    markTasks();
    document.querySelectorAll(".bd-docs-nav a.internal, a[data-progress]").forEach(markLink);
    if (headings) offer();
  }

  function rememberPlace(section) {
    const isTitle = !section?.parentElement.closest("section");
    if (Object.hasOwn(pages, here)) write("place", `${here}#${isTitle ? "" : section.id}`);
  }

  // The last section that begins above the first third of the window.
  function sectionInView() {
    const sections = [...document.querySelectorAll("article section[id]")];
    return sections.findLast((section) => section.getBoundingClientRect().top < innerHeight / 3);
  }

  // A click, which the keyboard also makes. Printing and searching open answers without one.
  document.addEventListener("click", ({ target }) => {
    const right = target.closest?.(".fp-check > .fp-right > summary")?.parentElement;
    if (!right || right.open) return;
    write(`checks:${here}:${right.getAttribute("name")}`, "passed");
    rememberPlace(right.closest("section"));
    show();
  });

  document.addEventListener("course:exercise", ({ detail: { page, exercise, passed } }) => {
    const key = `exercises:${page}:${exercise}`;
    if (passed) write(key, "passed");
    else remove(key);
    rememberPlace(document.querySelector(`[data-exercise="${CSS.escape(exercise)}"]`)?.closest("section"));
    show();
  });

  // Whoever came from a search is only looking something up, unless they stay for a minute.
  const settledAt = new URLSearchParams(location.search).has("sentence") ? 60_000 : 0;
  let pause;
  addEventListener("scroll", () => {
    clearTimeout(pause);
    const wait = Math.max(300, settledAt - performance.now());
    pause = setTimeout(() => document.hidden || rememberPlace(sectionInView()), wait);
  });

  addEventListener("storage", ({ key }) => {
    const matters = key === null || (key.startsWith(anyVersion) && (headings || key !== `${prefix}place`));
    if (matters) show();
  });
  addEventListener("pageshow", ({ persisted }) => persisted && show());
  show();
})();
