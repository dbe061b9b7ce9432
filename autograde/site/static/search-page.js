// The search page: runs search.js on what is typed, and lists the hits.

const field = document.querySelector(".search-page input");
const statusLine = document.getElementById("search-status");
const advice = document.getElementById("search-advice");
const hitList = document.getElementById("search-hits");
const emptyGroups = [...hitList.children];
const PAUSE = 250; // ms after the last key
let latestSearch = 0;

function markWords(query, node) {
  if (node.nodeType !== Node.TEXT_NODE) return [...node.childNodes].forEach((child) => markWords(query, child));
  const pieces = node.data.split(/([\p{L}\p{N}]+)/u).map((piece) => {
    if (!countFound(query, piece)) return piece;
    return Object.assign(document.createElement("mark"), { textContent: piece });
  });
  node.replaceWith(...pieces);
}

function hitItem(query, { passage, sentence }) {
  const { excerpt, texts, prose } = excerptOf(sentence);
  texts.forEach((node) => markWords(query, node));
  const link = document.createElement("a");
  const wanted = new URLSearchParams({ sentence: prose.replaceAll("…", "").trim() });
  link.href = `${passage.page}?${wanted}#${encodeURIComponent(passage.anchor)}`;
  link.textContent = passage.heading;
  const item = document.createElement("li");
  item.append(link);
  if (passage.title !== passage.heading) {
    item.append(" ", Object.assign(document.createElement("small"), { textContent: passage.title }));
  }
  item.append(excerpt);
  return item;
}

/** A group with its first hits, and a button for the next. */
async function filledGroup(query, emptyGroup) {
  const group = emptyGroup.cloneNode(true);
  const [list, more] = group.querySelectorAll("ol, button");
  const count = Number(group.dataset.count);
  const hits = findHits(query, group.dataset.kind, count + 2);
  let next = await hits.next();

  async function addHits(wanted) {
    const items = [];
    while (!next.done && items.length < wanted) {
      items.push(hitItem(query, next.value));
      next = await hits.next();
    }
    list.append(...items);
    more.hidden = next.done;
    return items;
  }

  more.onclick = async () => {
    more.disabled = true;
    const items = await addHits(10).catch(sayFailure);
    more.disabled = false;
    items?.[0].querySelector("a").focus();
  };
  group.hidden = next.done;
  await addHits(count);
  return group;
}

function sayFailure(error) {
  console.error(error);
  statusLine.textContent = "The search index could not be loaded. Check your connection, and reload the page.";
}

async function search() {
  const text = field.value.trim();
  const thisSearch = ++latestSearch;
  history.replaceState(null, "", text ? `?${new URLSearchParams({ q: text })}` : location.pathname);
  statusLine.textContent = text && "Searching…";
  advice.hidden = true;
  if (!text) return hitList.replaceChildren();

  const nothing = `Nothing was found for “${text}”.`;
  for (const wording of await wordings(text)) {
    const query = await parseQuery(wording);
    const groups = await Promise.all(emptyGroups.map((group) => filledGroup(query, group)));
    if (thisSearch !== latestSearch) return;
    hitList.replaceChildren(...groups);
    if (groups.some((group) => !group.hidden)) {
      statusLine.textContent = `${wording === text ? "" : `${nothing} `}Results for “${wording}”`;
      return;
    }
  }
  statusLine.textContent = nothing;
  advice.hidden = false;
}

let timer;
function searchAfter(delay) {
  clearTimeout(timer);
  timer = setTimeout(() => search().catch(sayFailure), delay);
}

field.oninput = () => searchAfter(PAUSE);
field.form.onsubmit = (event) => {
  event.preventDefault();
  searchAfter(0);
  if (matchMedia("(pointer: coarse)").matches) field.blur(); // a phone's keyboard covers the hits
};
document.getElementById("search-from-disk").hidden = !IS_FROM_DISK;
field.value = new URLSearchParams(location.search).get("q") ?? "";
if (!field.value) field.focus();
searchAfter(0);
