const ROWS_AT_ONCE = 100;
const HUES = [215, 28, 145, 285, 350, 180, 52, 250];
const functions = JSON.parse(byId("data").textContent);
const view = { within: "", matches: [], selected: null };

function element(tag, className, ...children) {
  const node = document.createElement(tag);
  node.className = className;
  for (const child of children) node.append(child);
  return node;
}

function button(className, onClick, ...children) {
  return Object.assign(element("button", className, ...children), { type: "button", onclick: onClick });
}

function makeCurrent(container, node) {
  container.querySelector("[aria-current]")?.removeAttribute("aria-current");
  node.setAttribute("aria-current", "true");
}

const percent = (value) => `${Math.round(100 * value)}%`;

function confidence(value, label = "") {
  const fill = element("span", "");
  fill.style.width = percent(value);
  return element("span", "confidence", label, element("span", "bar", fill), percent(value));
}

// One function. A piece is some text with the numbers of the words that it is, or is evidence for.

function marked(tag, className, pieces, words, { isSentence = false } = {}) {
  const node = element(tag, className);
  for (const [text, numbers] of pieces) {
    if (!numbers.length) {
      node.append(text);
      continue;
    }
    const mark = element("mark", isSentence ? `on-${words[numbers[0]].basis}` : "", text);
    mark.dataset.words = numbers.join(" ");
    mark.tabIndex = 0;
    mark.setAttribute("aria-describedby", "note");
    node.append(mark);
  }
  return node;
}

function showDetail(item) {
  view.selected = item;
  if (!item) return byId("detail").replaceChildren(element("p", "note", "No function matches."));
  const sentence = ([stage, pieces]) =>
    element("p", `sentence ${stage}`, element("span", "stage", stage), marked("span", "", pieces, item.words, { isSentence: true }));
  const comment = ([label, piece]) => element("li", "", element("code", "", label), marked("span", "", [piece], item.words));
  const line = ([, pieces, isSeen]) => marked("span", isSeen ? "" : "unseen", [...pieces, ["\n", []]], item.words);
  const source = element("pre", "source");
  for (const each of item.lines) source.append(line(each));
  const legend = [["code", "the code"], ["name", "the name"], ["neighbour", "a neighbour's comment"], ["nothing", "nothing found"]];
  const parts = [
    element("div", "lead",
      element("h2", "", item.name),
      element("p", "where", `${item.path}:${item.line}`, confidence(item.confidence, "confidence")),
      ...item.sentences.map(sentence),
      Object.assign(element("p", "note"), { id: "note" })),
    element("div", "code", element("pre", "numbers", item.lines.map(([number]) => number).join("\n")), source),
  ];
  if (source.querySelector(".unseen")) {
    parts.push(element("p", "legend", "The function is long, and the model was not shown the faded lines."));
  }
  if (item.comments.length) {
    parts.push(element("h3", "", "Context the model was given"), element("ul", "comments", ...item.comments.map(comment)));
  }
  if (item.words.length) {
    parts.push(element("p", "legend", "A word rests on", ...legend.map(([basis, text]) => element("mark", `on-${basis}`, text))));
  }
  byId("detail").replaceChildren(...parts);
  byId("detail").scrollTop = 0;
  light(null);
}

function colour(mark, word) {
  mark.style.setProperty("--hue", HUES[word.colour % HUES.length]);
}

function light(target) {
  if (!view.selected) return;
  const numbersOf = (node) => node?.dataset?.words?.split(" ") ?? [];
  const inSentence = (node) => Boolean(node.closest(".sentence"));
  const numbers = numbersOf(target);
  const supported = new Set();
  for (const mark of byId("detail").querySelectorAll("[data-words]")) {
    const shared = numbersOf(mark).find((number) => numbers.includes(number));
    const isLit = shared !== undefined && (mark === target || inSentence(mark) !== inSentence(target));
    mark.classList.toggle("lit", isLit);
    colour(mark, view.selected.words[shared ?? numbersOf(mark)[0]]);
    if (isLit && inSentence(mark)) supported.add(`“${mark.textContent}”`);
  }
  byId("detail").classList.toggle("pointing", numbers.length > 0);
  let note = view.selected.words.length ? "Point at a word, or tab to it, to see what it rests on." : "";
  if (numbers.length) {
    const names = [...supported].join(", ");
    note = inSentence(target) ? `${names} rests on ${view.selected.words[numbers[0]].source}` : `Evidence for ${names}`;
  }
  byId("note").textContent = note;
}

// The list. Rows are made as they scroll into view, so a large project opens as fast as a small one.

const summaryOf = (item) => item.sentences[0][1].map(([text]) => text).join("");

function row(item) {
  const top = element("span", "top", element("span", "name", item.name), confidence(item.confidence));
  const node = button("row", () => { makeCurrent(byId("rows"), node); showDetail(item); }, top, element("span", "text", summaryOf(item)));
  node.title = `${item.name}\n${item.path}:${item.line}`;
  return node;
}

function showMoreRows() {
  const shown = byId("rows").childElementCount;
  byId("rows").append(...view.matches.slice(shown, shown + ROWS_AT_ONCE).map(row));
  byId("more").hidden = shown + ROWS_AT_ONCE >= view.matches.length;
}

function showList() {
  const terms = byId("filter").value.toLowerCase().split(/\s+/);
  const floor = Number(byId("floor").value);
  view.matches = functions.filter((item) => {
    item.searchable ??= `${item.path} ${item.name} ${summaryOf(item)}`.toLowerCase();
    return `${item.path}/`.startsWith(view.within) && item.confidence >= floor && terms.every((term) => item.searchable.includes(term));
  });
  const direction = Number(byId("order").value);
  view.matches.sort((a, b) => direction * (a.confidence - b.confidence));
  byId("floor-value").textContent = percent(floor);
  byId("count").textContent = `${view.matches.length.toLocaleString("en")} of ${functions.length.toLocaleString("en")}`;
  byId("rows").replaceChildren();
  byId("list").scrollTop = 0;
  showMoreRows();
  if (view.matches.length) byId("rows").firstChild.click();
  else showDetail(null);
}

// The file tree.

function fileTree() {
  const folder = (name, prefix) => ({ name, prefix, count: 0, children: new Map() });
  const root = folder("All files", "");
  for (const item of functions) {
    let node = root;
    node.count++;
    for (const name of item.path.split("/")) {
      if (!node.children.has(name)) node.children.set(name, folder(name, `${node.prefix}${name}/`));
      node = node.children.get(name);
      node.count++;
    }
  }
  return root;
}

function treeEntry(node, isRoot) {
  // A chain of folders with nothing else in them takes one line.
  for (let [only] = node.children.values(); node.children.size === 1 && only.children.size; [only] = node.children.values()) {
    node = { ...only, name: isRoot ? node.name : `${node.name}/${only.name}` };
  }
  const children = element("div", "children");
  const fold = button("fold", () => setOpen(children.hidden));
  const setOpen = (isOpen) => {
    children.hidden = !isOpen;
    fold.setAttribute("aria-expanded", isOpen);
    if (isOpen && !children.firstChild) for (const child of node.children.values()) children.append(treeEntry(child, false));
  };
  const choose = button("", () => {
    makeCurrent(byId("tree"), choose);
    if (node.children.size) setOpen(true);
    view.within = node.prefix;
    showList();
  }, element("span", "", node.name), element("small", "", String(node.count)));
  choose.title = node.prefix.slice(0, -1);
  fold.setAttribute("aria-label", `Open or close ${node.name}`);
  if (node.children.size) setOpen(isRoot);
  return element("div", "", element("div", "entry", node.children.size ? fold : element("span", "fold"), choose), children);
}

for (const type of ["mouseover", "focusin"]) byId("detail").addEventListener(type, (event) => light(event.target));
for (const type of ["mouseleave", "focusout"]) byId("detail").addEventListener(type, () => light(null));
byId("controls").addEventListener("input", showList);
byId("more").onclick = showMoreRows;
new IntersectionObserver((seen) => seen.at(-1).isIntersecting && showMoreRows()).observe(byId("more"));
byId("rows").addEventListener("keydown", (event) => {
  const next = { ArrowDown: event.target.nextSibling, ArrowUp: event.target.previousSibling }[event.key];
  if (!next) return;
  event.preventDefault();
  next.focus();
  next.click();
});
byId("tree").append(treeEntry(fileTree(), true));
byId("tree").querySelector("button:not(.fold)").click();
