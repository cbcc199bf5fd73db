// Making elements. Strings only ever become text nodes, so users' text cannot become markup.

const byId = (id) => document.getElementById(id);
const leaves = (count) => `${count.toLocaleString("en")} ${count === 1 ? "leaf" : "leaves"}`;

function furnished(made, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) made[name] = value;
    else made.setAttribute(name, value);
  }
  made.append(...children.flat().filter(Boolean));
  return made;
}

const element = (tag, attributes, ...children) => furnished(document.createElement(tag), attributes, children);

const shape = (tag, attributes, ...children) =>
  furnished(document.createElementNS(byId("curve").namespaceURI, tag), attributes, children);

const aside = (text) => element("p", { class: "muted" }, text);

function table(header, rows) {
  const line = (tag) => (cells) => element("tr", {}, cells.map((text) => element(tag, {}, text)));
  return element("table", {}, element("thead", {}, line("th")(header)), element("tbody", {}, rows.map(line("td"))));
}
