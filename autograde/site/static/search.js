// Finds the sentences that answer a query, in what autograde/site/search/index.py wrote.
// A hit is { passage, sentence }. search-page.js shows them.

window.searchData = {};
const SEARCH_FOLDER = new URL("_search/", location.href);
const IS_FROM_DISK = location.protocol === "file:";
const SMALL_WORDS = new Set(
  `a an and are between can difference do does explain for how i in is it me my of on or the to versus vs
  we what when which why with`.split(/\s+/),
);

const loading = new Map();

function load(name) {
  if (!loading.has(name)) {
    const script = Object.assign(document.createElement("script"), { src: `${SEARCH_FOLDER}${name}.js` });
    const loaded = new Promise((resolve, reject) => {
      script.onload = () => resolve(searchData[name]);
      script.onerror = () => {
        loading.delete(name);
        reject(new Error(`${script.src} could not be loaded.`));
      };
    });
    loading.set(name, loaded);
    document.head.append(script);
  }
  return loading.get(name);
}

function words(text) {
  const plain = text.toLowerCase().normalize("NFD").replace(/\p{M}|['’]s\b/gu, "");
  return plain.match(/[\p{L}\p{N}]+/gu) ?? [];
}

function keywords(every) {
  const kept = every.filter((word) => !SMALL_WORDS.has(word));
  return kept.length ? kept : every;
}

/** Equal for "mini-batches", "mini batch" and "the minibatch". */
function termKey(every) {
  return keywords(every).join("").replace(/ies$/, "y").replace(/[es]+$/, "");
}

/** Whether a word of the text is a form of one that was typed. Pagefind alone is too lenient. */
function isFormOf(word, typed) {
  if (typed.length <= 3) return word === typed || word === `${typed}s`;
  return word.startsWith(typed.slice(0, Math.max(3, Math.ceil(0.6 * typed.length))));
}

function countFound(query, text) {
  const present = words(text);
  return query.words.filter((typed) => present.some((word) => isFormOf(word, typed))).length;
}

/** The number of letters to add, drop or change to make one word the other. */
function distance(one, other) {
  let row = Array.from({ length: other.length + 1 }, (_, j) => j);
  [...one].forEach((letter, i) => {
    const next = [i + 1];
    [...other].forEach((theirs, j) => next.push(Math.min(next[j] + 1, row[j + 1] + 1, row[j] + (letter !== theirs))));
    row = next;
  });
  return row.at(-1);
}

/** What to try in turn: the text, its words mended to those of the terms, and it without each word. */
async function wordings(text) {
  const known = [...new Set((await load("terms")).terms.flatMap(([name]) => words(name)))];
  const typed = keywords(words(text));
  const mended = typed.map((word) => {
    const near = known.filter((other) => distance(word, other) <= Math.min(2, word.length / 4));
    return near.sort((a, b) => distance(word, a) - distance(word, b))[0] ?? word;
  });
  const shorter = typed.length > 2 ? typed.map((_, i) => typed.filter((_, j) => j !== i)).reverse() : [];
  return [text, ...[mended, ...shorter.slice(0, 5)].map((each) => each.join(" "))];
}

/** The text as the book would spell it, and the terms that it is or holds. */
async function parseQuery(text) {
  const { terms, capitals, spellings } = await load("terms");
  const respelt = words(text).flatMap((word) => (Object.hasOwn(spellings, word) ? words(spellings[word]) : word));
  const typed = keywords(respelt);
  const known = [...terms, ...capitals.filter(([name]) => text.includes(name))].map(
    ([name, kind, passage, sentence]) => ({ key: termKey(words(name)), kind, passage, sentence }),
  );
  const named = (run) => known.filter(({ key }) => key && key === termKey(run));
  const parts = [];
  for (let length = typed.length - 1; length >= Math.max(1, typed.length / 2); length--) {
    for (let start = 0; start + length <= typed.length; start++) {
      parts.push(...named(typed.slice(start, start + length)));
    }
  }
  // The start of one term alone, such as "backprop", stands for it.
  const start = termKey(typed);
  const begun = known.filter(({ key, kind }) => kind === "chapter" && key.startsWith(start));
  const isShortFor = start.length >= 5 && begun.length && begun.every(({ key }) => key.startsWith(begun[0].key));
  return { words: typed, terms: [...named(typed), ...(isShortFor ? begun.slice(0, 1) : [])], parts };
}

/** A sentence's excerpt as elements, and its text without the formulas or the rest of a table's row. */
function excerptOf(sentence) {
  const excerpt = Object.assign(document.createElement("p"), { innerHTML: sentence.html });
  const texts = [...excerpt.childNodes].filter((node) => !["math", "span"].includes(node.localName));
  return { excerpt, texts, prose: texts.map((node) => node.textContent).join("") };
}

/** The first of the sentences that fit the query best. */
function bestHit(query, passage) {
  const hits = passage.sentences.map((sentence) => {
    const { excerpt, prose } = excerptOf(sentence);
    const bold = [...excerpt.querySelectorAll(":scope > strong")].map((node) => node.textContent).join(" ");
    const fit = 4 * countFound(query, prose) + countFound(query, bold) - (sentence.isAside ? 2 : 0);
    return { passage, sentence, prose, fit };
  });
  return hits.reduce((best, hit) => (hit.fit > best.fit ? hit : best));
}

async function termHits(terms, kind) {
  const chosen = terms.filter((term) => term.kind === kind);
  return Promise.all(
    chosen.map(async (term) => {
      const passage = await load(`passages/${term.passage}`);
      return { passage, sentence: passage.sentences[term.sentence] };
    }),
  );
}

async function pagefindResults(query, kind) {
  if (IS_FROM_DISK || !query.words.length) return [];
  const pagefind = await import(`${SEARCH_FOLDER}pagefind/pagefind.js`);
  await pagefind.options({ noWorker: true, ranking: { pageLength: 0.5, termFrequency: 0.8 } });
  return (await pagefind.search(query.words.join(" "), { filters: { kind } })).results;
}

/** The results that have every word. In a close one, one sentence and its headings have them all. */
async function textHits(query, results) {
  const hits = await Promise.all(
    results.map(async (result) => {
      const { raw_url: path, content } = await result.data();
      if (countFound(query, content) < query.words.length) return [];
      const hit = bestHit(query, await load(`passages/${path.match(/(\w+)\.html$/)[1]}`));
      const { title, heading } = hit.passage;
      const headings = countFound(query, heading) ? `${title} ${heading}` : "";
      const nearby = countFound(query, `${headings} ${hit.prose}`);
      return nearby ? [{ ...hit, isClose: nearby === query.words.length }] : [];
    }),
  );
  return hits.flat();
}

async function* rankedHits(query, kind, batch) {
  const searching = pagefindResults(query, kind);
  yield* await termHits(query.terms, kind);
  const results = await searching;
  // One definition of each part is enough. More would crowd out the passages that have every word.
  const ofKind = query.terms.length ? [] : query.parts.filter((part) => part.kind === kind);
  let parts = ofKind.filter((part) => part === ofKind.find(({ key }) => key === part.key));
  let hits;
  do {
    hits = await textHits(query, results.splice(0, batch));
    yield* hits.filter((hit) => hit.isClose);
    yield* await termHits(parts, kind);
    yield* hits.filter((hit) => !hit.isClose);
    parts = [];
  } while (hits.length);
}

/** The hits of one kind, best first and one for each passage. They load as they are asked for. */
async function* findHits(query, kind, batch) {
  const seen = new Set();
  for await (const hit of rankedHits(query, kind, batch)) {
    if (!seen.has(hit.passage)) yield hit;
    seen.add(hit.passage);
  }
}
