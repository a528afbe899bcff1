const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("cuts").textContent);
document.body.classList.add("has-script");

// Strings go in as text, never as markup.
function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

// Each word is isolated, so that one written from right to left does not reorder its neighbours.
const isolated = (text) => element("bdi", "", text);
const separated = (items) => items.flatMap((item, i) => (i ? [", ", item] : [item]));
