const { topics, files, functions } = JSON.parse(byId("data").textContent);
const FIRST_ROWS = 26, COMMON_COLUMNS = 12, MOST_COLUMNS = 20, PAGE = 40;

function make(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}
const percent = (share) => `${Math.round(100 * share)}%`;
const label = (topic, words) => topics[topic].slice(0, words).join(" ");
const heaviest = (node) => [...topics.keys()].sort((a, b) => node.sums[b] - node.sums[a]);

function folderTree() {
  const fresh = (name, path) => ({ name, path, size: 0, sums: topics.map(() => 0), files: new Set(), children: new Map() });
  const top = fresh(byId("title").textContent, byId("title").textContent);
  files.forEach((file, number) => {
    const trail = [top];
    file.parts.forEach((part, depth) => {
      const { children } = trail.at(-1);
      if (!children.has(part)) children.set(part, fresh(part, file.parts.slice(0, depth + 1).join("/")));
      trail.push(children.get(part));
    });
    for (const node of trail) {
      node.size += file.size;
      node.files.add(number);
      file.sums.forEach((sum, topic) => (node.sums[topic] += sum));
    }
  });
  return top;
}

// A chain of lone folders, as Java has them, becomes one row.
function tidied(node, depth) {
  let [only] = node.children.values();
  while (depth && node.children.size === 1 && only.children.size) {
    node = { ...only, name: `${node.name}/${only.name}` };
    [only] = node.children.values();
  }
  const children = [...node.children.values()].map((child) => tidied(child, depth + 1));
  return { ...node, depth, children: children.sort((a, b) => b.size - a.size), open: !depth };
}

const root = tidied(folderTree(), 0);
const visible = (node = root) => [node, ...(node.open ? node.children.flatMap((child) => visible(child)) : [])];
let chosen = { node: root, topic: heaviest(root)[0] };

// Open the largest folders until the map fills a screen, or while one of them is most of the code.
function openLargest() {
  const rows = visible();
  const [next] = rows.filter((node) => node.children.length && !node.open).sort((a, b) => b.size - a.size);
  if (!next || (rows.length + next.children.length > FIRST_ROWS && next.size < 0.7 * root.size)) return;
  next.open = true;
  openLargest();
}

// The commonest topics, then those that lead in some row.
function columnsFor(rows) {
  const leading = rows.toSorted((a, b) => (b === chosen.node) - (a === chosen.node) || b.size - a.size).map((node) => heaviest(node)[0]);
  const common = heaviest(root);
  const shown = [...new Set([chosen.topic, ...common.slice(0, COMMON_COLUMNS), ...leading])].slice(0, MOST_COLUMNS);
  return common.filter((topic) => shown.includes(topic));
}

function cell(node, topic) {
  const share = node.sums[topic] / node.size;
  const strength = Math.min(1, (share / 0.45) ** 0.8);
  const button = make("button", {
    type: "button",
    className: strength > 0.7 ? "strong" : "",
    textContent: share >= 0.03 ? Math.round(100 * share) : "",
    title: `${node.path}: ${percent(share)} ${label(topic, 5)}`,
    onclick: () => choose(node, topic),
  });
  button.ariaLabel = button.title;
  button.style.setProperty("--strength", percent(strength));
  if (node === chosen.node && topic === chosen.topic) button.ariaCurrent = "true";
  return make("td", {}, button);
}

function rowHeading(node) {
  const button = make("button", { type: "button", title: node.path }, make("span", {}, node.name), make("small", {}, node.size.toLocaleString("en")));
  button.style.setProperty("--depth", node.depth);
  if (node.children.length) button.ariaExpanded = node.open;
  button.onclick = () => {
    node.open = !node.open;
    choose(node, heaviest(node)[0]);
    byId("map").querySelectorAll("tbody th button")[visible().indexOf(node)].focus();
  };
  return make("th", { scope: "row" }, button);
}

function drawMap() {
  const rows = visible(), columns = columnsFor(rows);
  const headings = columns.map((topic) => {
    const button = make("button", { type: "button", title: label(topic), onclick: () => choose(root, topic) }, label(topic, 3));
    if (topic === chosen.topic) button.ariaCurrent = "true";
    return make("th", { scope: "col" }, button);
  });
  const body = make("tbody");
  for (const node of rows) body.append(make("tr", {}, rowHeading(node), ...columns.map((topic) => cell(node, topic))));
  document.querySelector("table").replaceChildren(make("thead", {}, make("tr", {}, make("th"), ...headings)), body);
}

function entry([[file, name, line, weights, code], weight]) {
  const top = make("span", { className: "top" }, make("span", { className: "name", title: name }, name), make("span", { className: "confidence" }, percent(weight)));
  const summary = make("summary", { className: "row" }, top, make("span", { className: "text" }, `${files[file].parts.join("/")}:${line}`));
  const others = weights.filter(([, each]) => each >= 0.05).map(([topic, each]) => make("li", {}, `${percent(each)} ${label(topic, 5)}`));
  return make("details", {}, summary, make("div", { className: "code" }, make("pre", {}, code)), make("ul", {}, ...others));
}

function listFunctions() {
  const { node, topic } = chosen;
  const found = functions
    .filter(([file]) => node.files.has(file))
    .map((each) => [each, each[3].find(([id]) => id === topic)?.[1] ?? 0])
    .filter(([each, weight]) => weight >= 0.05 || each[3][0][0] === topic)
    .sort((a, b) => b[1] - a[1]);
  const count = found.length === 1 ? "1 function" : `${found.length.toLocaleString("en")} functions`;
  document.querySelector("#chosen h2").textContent = label(topic);
  document.querySelector("#chosen .where").textContent = `Topic ${topic} · ${percent(node.sums[topic] / node.size)} of ${node.path} · ${count}`;
  byId("rows").replaceChildren();
  byId("more").onclick = () => {
    byId("rows").append(...found.splice(0, PAGE).map(entry));
    byId("more").hidden = !found.length;
  };
  byId("more").onclick();
  byId("chosen").scrollTop = 0;
}

function choose(node, topic) {
  chosen = { node, topic };
  drawMap();
  listFunctions();
  document.querySelector("td [aria-current]")?.focus({ preventScroll: true });
}

openLargest();
drawMap();
listFunctions();
