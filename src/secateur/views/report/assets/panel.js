// What is known of the chosen node.

const part = (title, ...children) => element("div", {}, element("h3", {}, title), children.flat());

const whyNoDetails = () =>
  aside(data.hasRows ? "Worked out only for the largest nodes." : "This needs the rows that the tree was fitted on.");

function rowsPart(tree, node) {
  const own = tree.details[node], everyone = tree.details[0]?.rows;
  if (!own?.rows) return part("Its rows", own ? aside(`Fewer than ${data.fewestRows} rows are not summarised.`) : whyNoDetails());
  const lines = data.summarised.map((column, i) => [data.columns[column], own.rows[i], ...(node ? [everyone[i]] : [])]);
  const header = ["Column", "Here", ...(node ? ["All rows"] : [])];
  return part("Its rows", table(header, lines), aside("The median (quartiles), or the commonest categories."));
}

function rivalsPart(tree, node) {
  const rivals = tree.details[node]?.rivals;
  const listed = rivals?.length ? table(["Each column's best", ...data.scores, ""], rivals) : aside("No split gains anything.");
  return part("Competing splits", rivals ? listed : whyNoDetails());
}

function surrogatesPart(view, node) {
  const { tree } = view, surrogates = tree.surrogates[node], children = tree.children[node];
  const ways = children.filter((child) => tree.share[child]);
  const shared = ways.slice(0, 8).map((child) => `${tree.share[child]} to “${tree.branch[child]}”`);
  const way = ways.length === 1 ? `takes the branch “${tree.branch[ways[0]]}”` : `is shared: ${shared.join("; ")}${ways[8] ? "; …" : ""}`;
  const rule = `A row that lacks ${view.tested(node)}`;
  if (!surrogates.length) return part("Surrogates", aside(`None. ${rule} ${way}.`));
  return part(
    "Surrogates",
    table([`In place of “${tree.branch[children[0]]}”`, "agrees"], surrogates),
    aside(`${rule} goes by the first of these that it has. With none, it ${way}.`),
  );
}

function drawPanel(view, node, onClose) {
  const panel = byId("node"), { tree } = view;
  panel.hidden = node === null;
  if (node === null) return;
  const hasSplit = tree.children[node].length > 0, isCut = hasSplit && !view.children(node).length;
  const splits = hasSplit && element("div", {}, rivalsPart(tree, node), surrogatesPart(view, node));
  const figures = [tree.certainty[node], tree.summary[node]].filter(Boolean);
  panel.replaceChildren(
    element("button", { onclick: onClose, "aria-label": "Close" }, "×"),
    element("h3", {}, view.premise(node) || "All rows"),
    element("p", {}, element("b", {}, `${data.target} = ${tree.answer[node]}`), ["", ...figures].join(" · ")),
    isCut ? aside("In this tree it is a leaf. Its split has been pruned.") : "",
    element("div", { class: "parts" }, rowsPart(tree, node), splits),
  );
}
