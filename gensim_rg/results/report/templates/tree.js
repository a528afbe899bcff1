const SVG = "http://www.w3.org/2000/svg";
const largest = data.merges.length + 1;
const topics = data.topics.map(([node, fewest, most, tokens, ...words]) => ({ node, fewest, most, tokens, words }));

// The topics in an order in which no lines cross. Each keeps its row until it joins a larger one at `x`.
function layOut(cut) {
  const groups = new Map(cut.map((topic, number) => [topic.node, [{ ...topic, number, x: 0 }]]));
  for (let left = cut.length - 1; left >= 1; left--) {
    const step = largest - left - 1;
    const [kept, joining] = data.merges[step].map((node) => groups.get(node)).sort((a, b) => a[0].number - b[0].number);
    Object.assign(joining[0], { x: 4 + (92 * Math.log(left + 0.5)) / Math.log(cut.length + 0.5), joins: kept[0] });
    groups.set(largest + step, [...kept, ...joining]);
  }
  const rows = groups.get(2 * largest - 2);
  // Every row draws its own part of the lines, so it may be of any height, and a page may end after it.
  for (const row of rows) row.path = `M100 1H${row.x}${row.joins ? "V0" : ""}`;
  rows.forEach((row, position) => {
    if (!row.joins) return;
    while (rows[--position] !== row.joins) rows[position].path += `M${row.x} 0V2`;
    row.joins.path += `M${row.x} 1V2`;
  });
  return rows;
}

function branches(path) {
  const svg = document.createElementNS(SVG, "svg");
  svg.setAttribute("viewBox", "0 0 100 2");
  svg.setAttribute("preserveAspectRatio", "none");
  svg.appendChild(document.createElementNS(SVG, "path")).setAttribute("d", path);
  return svg;
}

function rowOf(topic, size, total) {
  const name = size === data.shown ? data.names[topic.number] : data.givenNames[topic.node];
  const words = separated(topic.words.map((position) => isolated(data.words[position])));
  return element(
    "li",
    "",
    branches(topic.path),
    element("span", "number", topic.number),
    element("span", "label", name ? element("b", "", isolated(name)) : element("span", "words", ...words)),
    element("span", "share", `${((100 * topic.tokens) / total).toFixed(1)}%`),
  );
}

function statusOf(size) {
  const [low, high] = data.interval;
  let verdict = `${low <= size && size <= high ? "within" : "outside"} the plausible range`;
  if (size === data.suggested) verdict = "the suggested number";
  if (size > (data.finest ?? size)) verdict += ", and finer than was found to be stable";
  return `${size} ${size === 1 ? "topic" : "topics"}: ${verdict}.${size === data.shown ? " Numbered as above." : ""}`;
}

function show(size) {
  const cut = topics.filter((topic) => topic.fewest <= size && size <= topic.most);
  const total = cut.reduce((sum, topic) => sum + topic.tokens, 0);
  const wasScrolledInto = byId("explorer").getBoundingClientRect().top < 0;
  byId("tree").replaceChildren(...layOut(cut).map((topic) => rowOf(topic, size, total)));
  byId("explore").style.setProperty("--rows", size);
  byId("status").textContent = statusOf(size);
  byId("slider").value = size;
  // A tree that shrinks would slide up and out of view, taking the slider from under the pointer.
  const { top, bottom } = byId("explorer").getBoundingClientRect();
  if (wasScrolledInto && bottom < innerHeight) scrollBy(0, Math.max(top, bottom - innerHeight));
}

function choose(wanted) {
  const size = Math.min(largest, Math.max(1, Math.round(Number.isNaN(wanted) ? byId("slider").value : wanted)));
  byId("number").value = size;
  show(size);
}

byId("slider").addEventListener("input", ({ target }) => choose(target.valueAsNumber));
// What is being typed is left alone until it is complete.
byId("number").addEventListener("input", ({ target }) => target.value && target.validity.valid && show(target.valueAsNumber));
byId("number").addEventListener("change", ({ target }) => choose(target.valueAsNumber));
for (const button of document.querySelectorAll("button[data-topics]")) {
  button.addEventListener("click", () => choose(Number(button.dataset.topics)));
}
show(data.shown);
