"use strict";
const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const size = data.leaves.length;
const topics = data.topics.map(([node, fewest, most, tokens, ...words]) => ({ node, fewest, most, tokens, words }));
const percent = (share) => `${(100 * share).toFixed(1)}%`;

function parentsOf(node) {
  const found = new Set();
  for (const pending = [node]; pending.length; ) {
    const next = pending.pop();
    if (next < size) found.add(data.leaves[next]);
    else pending.push(...data.merges[next - size]);
  }
  return [...found].sort((a, b) => a - b);
}

function shortened(ids) {
  return ids.length <= 5 ? ids.join(", ") : `${ids.slice(0, 3).join(", ")} and ${ids.length - 3} more`;
}

// Words go in as text, never as markup.
function rowOf(cells) {
  const row = document.createElement("tr");
  for (const text of cells) row.insertCell().textContent = text;
  return row;
}

function statusOf(numTopics, merging) {
  const sentences = [];
  if (numTopics === data.suggested) sentences.push("This is the suggested cut.");
  if (data.support) sentences.push(`Support: ${percent(data.support[numTopics - 1] ?? 0)}.`);
  if (merging.length) sentences.push(`Topics ${merging.join(" and ")} (shaded) merge next.`);
  return sentences.join(" ");
}

function show(numTopics) {
  const cut = topics.filter((topic) => topic.fewest <= numTopics && numTopics <= topic.most);
  const total = cut.reduce((sum, topic) => sum + topic.tokens, 0);
  const nextMerge = data.merges[size - numTopics] ?? [];
  const merging = [];
  const rows = cut.map((topic, id) => {
    const words = topic.words.map((position) => data.words[position]).join(", ");
    const parents = parentsOf(topic.node);
    const row = rowOf([id, percent(topic.tokens / total), words, shortened(parents)]);
    row.cells[1].style.setProperty("--bar", percent(topic.tokens / cut[0].tokens));
    row.cells[2].dir = "auto";
    row.cells[3].title = parents.join(", ");
    if (nextMerge.includes(topic.node)) {
      row.className = "merging";
      merging.push(id);
    }
    return row;
  });
  byId("topics").tBodies[0].replaceChildren(...rows);
  byId("status").textContent = statusOf(numTopics, merging);
  byId("slider").value = byId("number").value = byId("exported").textContent = numTopics;
}

for (const input of [byId("slider"), byId("number")]) {
  input.addEventListener("input", () => {
    if (input.value && input.validity.valid) show(input.valueAsNumber);
  });
}
byId("number").addEventListener("change", () => (byId("number").value = byId("slider").value));
for (const button of document.querySelectorAll("button[data-topics]")) {
  button.addEventListener("click", () => show(Math.min(size, Number(button.dataset.topics))));
}
show(Math.min(size, data.suggested));
