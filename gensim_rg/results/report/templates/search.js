const MATCHES_SHOWN = 4;
const folded = (text) => text.normalize("NFKD").replace(/[\u0300-\u036f]/g, "").toLowerCase().replaceAll("_", " ");
const index = data.index.map(([word, ...uses]) => ({ word, key: folded(word), uses }));

// For each topic, the words that hold one of the terms: exact ones first, then the commonest.
function matchesOf(terms) {
  const matches = data.names.map(() => []);
  const found = index.filter(({ key }) => terms.some((term) => key.includes(term)));
  found.sort((a, b) => terms.includes(b.key) - terms.includes(a.key));
  for (const { word, uses } of found) {
    for (let i = 0; i < uses.length; i += 2) matches[uses[i]].push({ word, percent: uses[i + 1] });
  }
  return matches;
}

function search() {
  const terms = folded(byId("search").value).split(/[\s,]+/).filter(Boolean);
  const matches = matchesOf(terms);
  let count = 0;
  [...byId("table").tBodies[0].rows].forEach((row, topic) => {
    const text = folded([data.names[topic], ...[...row.querySelectorAll("p:not(.matches) > bdi")].map((word) => word.textContent)].join(" "));
    const isFound = matches[topic].length > 0 || terms.some((term) => text.includes(term));
    const marks = matches[topic]
      .slice(0, MATCHES_SHOWN)
      .map(({ word, percent }) => element("mark", "", isolated(word), ` ${percent}%`));
    row.querySelector(".matches").replaceChildren(...separated(marks));
    row.classList.toggle("unmatched", terms.length > 0 && !isFound);
    count += isFound;
  });
  const outcome = count
    ? `Found in ${count} of ${data.shown} topics. A percentage is the topic's part of that word's uses.`
    : `Not among the ${index.length.toLocaleString("en")} common words that this page holds.`;
  byId("found").textContent = terms.length ? outcome : "";
}

byId("search").addEventListener("input", search);
