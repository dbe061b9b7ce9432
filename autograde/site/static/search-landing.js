// A search hit's link has ?sentence=, with the sentence's text but not its formulas. Show it.
(() => {
  const wanted = new URLSearchParams(location.search).get("sentence")?.replace(/[\s…]/g, "");
  if (!wanted) return;

  /** Each visible character outside the formulas, whether or not they have been typeset yet. */
  function charactersOf(block) {
    const characters = [];
    const walker = document.createTreeWalker(block, NodeFilter.SHOW_TEXT);
    while (walker.nextNode()) {
      const node = walker.currentNode;
      if (node.parentElement.closest("mjx-container")) continue;
      for (const match of node.data.matchAll(/\\\(.*?\\\)|([^\s…])/gs)) {
        if (match[1]) characters.push({ text: match[1], node, offset: match.index });
      }
    }
    return characters;
  }

  /** The innermost block that has the sentence, looking from the link's anchor onwards. */
  function findSentence() {
    const anchor = document.getElementById(decodeURIComponent(location.hash.slice(1)));
    const scope = (anchor?.matches("dt") ? anchor.nextElementSibling : anchor) ?? document.body;
    const blocks = "p, li, dd, figcaption";
    for (const block of [scope, ...scope.querySelectorAll(blocks)]) {
      if (block.querySelector(blocks)) continue;
      const characters = charactersOf(block);
      const start = characters.map(({ text }) => text).join("").indexOf(wanted);
      if (start < 0) continue;
      const [first, last] = [characters[start], characters[start + wanted.length - 1]];
      const range = new Range();
      range.selectNodeContents(block);
      if (start > 0) range.setStart(first.node, first.offset);
      if (last !== characters.at(-1)) range.setEnd(last.node, last.offset + 1);
      return range;
    }
  }

  /** Formulas and fonts move the text as they arrive. Follow it until the reader takes over. */
  function keepInView(mark) {
    const show = () => {
      mark.focus({ preventScroll: true });
      mark.scrollIntoView({ block: "center", behavior: "instant" });
    };
    const observer = new ResizeObserver(show);
    observer.observe(mark.closest("article") ?? document.body);
    addEventListener("load", show);
    for (const kind of ["wheel", "pointerdown", "keydown", "hashchange"]) {
      addEventListener(kind, () => {
        observer.disconnect();
        removeEventListener("load", show);
      }, { once: true, capture: true, passive: true });
    }
  }

  const range = findSentence();
  if (!range) return; // the text has changed, and the anchor will have to do
  const mark = Object.assign(document.createElement("mark"), { className: "search-found", tabIndex: -1 });
  mark.append(range.extractContents());
  range.insertNode(mark);
  for (let fold = mark.closest("details"); fold; fold = fold.parentElement.closest("details")) fold.open = true;
  // After Back or a reload, the browser restores the reader's own place.
  if (performance.getEntriesByType("navigation")[0]?.type === "navigate") keepInView(mark);
})();
