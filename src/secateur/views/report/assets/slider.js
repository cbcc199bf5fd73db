// The controls, and everything that follows them.

const RULES_AT_ONCE = 25, lastRow = data.rows.length - 1, slider = byId("slider");
let view, moveCursor, chosen = null, nRules = RULES_AT_ONCE;

const buttonOf = (node) => document.querySelector(`[data-node="${node}"]`);
const leavesAt = (row) => (row === null ? data.fittedLeaves : data.rows[row].leaves);

function showRow(row) {
  const before = view;
  view = new View(row);
  if (view.tree !== before?.tree || !view.nodes.includes(chosen)) chosen = null;
  nRules = RULES_AT_ONCE;
  slider.value = lastRow - (row ?? Math.max(0, data.rows.findLastIndex((each) => each.leaves <= data.fittedLeaves)));
  moveCursor(row);
  drawFigures(row);
  drawTree();
  drawRules();
  if (row !== null && before?.row === row + 1) for (const node of before.weakest) buttonOf(node)?.classList.add("fallen");
}

function drawFigures(row) {
  const { alpha, cp, rel_error, xerror, xstd } = data.rows[row] ?? {};
  const status = `${leaves(leavesAt(row))}, ${row === null ? "as fitted" : `α = ${alpha}`}`;
  byId("status").textContent = status;
  slider.setAttribute("aria-valuetext", status);
  [byId("grow").disabled, byId("cut").disabled] = [row === lastRow, row === 0];
  const validated = xerror?.toFixed(3).concat(" ± ", xstd.toFixed(3));
  const figures = { alpha, cp, "Relative error, training": rel_error?.toFixed(3), "Relative error, validated": validated };
  const figure = ([name, value]) => (value ? element("div", {}, element("dt", {}, name), element("dd", {}, value)) : "");
  byId("figures").replaceChildren(...Object.entries(figures).map(figure));
  byId("weakest").textContent = weakestSentence(row);
  byId("commands").hidden = row === null;
  byId("command").textContent = `secateur prune ${data.modelPath} --n-leaves ${leavesAt(row)} --output pruned.json`;
  byId("call").textContent = `tree.prune(n_leaves=${leavesAt(row)})`;
  for (const button of byId("choices").children) button.setAttribute("aria-pressed", button.value === `${row}`);
}

function weakestSentence(row) {
  if (row === null) return "This is the fitted tree, which is not on the slider. Move the slider for the weakest-link sequence.";
  if (row === 0) return "Only the root is left: every row gets the same answer.";
  const [first, ...others] = view.weakest, next = data.rows[row - 1];
  const what = `the split on ${view.tested(first)} (${view.tree.size[first]})`;
  const alike = others.length ? ` and ${others.length.toLocaleString("en")} more just as weak` : "";
  return `Next to fall, at α = ${next.alpha}: ${what}${alike}. The tree then has ${leaves(next.leaves)}.`;
}

// The weakest branch is opened if it is near the top. Lower down, the overview marks it.
function drawTree() {
  const near = view.weakest.slice(0, 1).filter((node) => view.ancestors(node).length < 8);
  drawNodes(view, [...near, ...(chosen === null ? [] : [view.children(chosen)[0] ?? chosen])]);
  drawOverview(view, choose);
  drawPanel(view, chosen, () => choose(null));
  (buttonOf(chosen) ?? buttonOf(0)).tabIndex = 0;
  buttonOf(chosen)?.setAttribute("aria-current", true);
}

function drawRules() {
  const { tree } = view, nLeft = view.leavesUnder[0] - nRules;
  const rule = (node) =>
    element("li", {}, node ? `if ${view.premise(node)} then ` : "always ", element("b", {}, `${data.target} = ${tree.answer[node]}`),
      element("span", { class: "muted" }, `  [${tree.summary[node]}]`));
  byId("rules").replaceChildren(...view.leavesInOrder(nRules).map(rule));
  byId("more-rules").hidden = nLeft <= 0;
  byId("more-rules").textContent = `Show more of the other ${nLeft.toLocaleString("en")}`;
}

function choose(node) {
  const focused = node ?? chosen;
  chosen = node;
  drawTree();
  (buttonOf(focused) ?? buttonOf(0)).focus();
}

byId("tree").onclick = ({ target }) => target.closest(".node") && choose(Number(target.closest(".node").dataset.node));
byId("tree").onkeydown = (event) => {
  const buttons = [...document.querySelectorAll(".node")], at = buttons.indexOf(event.target);
  const to = { ArrowDown: at + 1, ArrowRight: at + 1, ArrowUp: at - 1, ArrowLeft: at - 1, Home: 0, End: buttons.length - 1 }[event.key];
  if (to === undefined) return;
  event.preventDefault();
  buttons[to]?.focus();
};
byId("tree").addEventListener("focusin", ({ target }) => {
  for (const button of document.querySelectorAll(".node")) button.tabIndex = button === target ? 0 : -1;
});
document.addEventListener("keydown", ({ key }) => key === "Escape" && chosen !== null && choose(null));
slider.oninput = () => showRow(lastRow - slider.value);
byId("grow").onclick = () => showRow(Math.min(lastRow - slider.value + 1, lastRow));
byId("cut").onclick = () => showRow(Math.max(lastRow - slider.value - 1, 0));
byId("more-rules").onclick = () => {
  nRules *= 4;
  drawRules();
};
for (const [name, row] of Object.entries({ Fitted: data.fittedRow, ...data.choices })) {
  byId("choices").append(element("button", { value: row, onclick: () => showRow(row) }, `${name}: ${leaves(leavesAt(row))}`));
}

// A phone's toolbar changes only the height, and that needs no redrawing.
let drawnWidth = innerWidth;
window.onresize = () => {
  if (innerWidth === drawnWidth) return;
  drawnWidth = innerWidth;
  (moveCursor = drawCurve(showRow))(view.row);
  drawTree();
};
moveCursor = drawCurve(showRow);
showRow(data.fittedRow);
