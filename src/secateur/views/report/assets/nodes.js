// The tree in view: its nodes as buttons, and for a large tree an overview of them all.

const NODES_SHOWN = 31, BRANCHES_SHOWN = 200, DEEPEST_SHOWN = 100, LEAF_WIDTH = 114;

// The nodes whose children are drawn: those on the way to the wanted nodes, and then the largest.
function opened(view, wanted) {
  const open = new Set(wanted.flatMap((node) => view.ancestors(node)));
  for (let waiting = [0], count = 1; waiting.length; ) {
    const node = waiting.sort((one, other) => view.tree.weight[one] - view.tree.weight[other]).pop();
    const children = view.children(node);
    if (node && count + children.length > NODES_SHOWN) continue;
    open.add(node);
    count += children.length;
    waiting = waiting.concat(children.filter((child) => view.children(child).length).slice(0, BRANCHES_SHOWN));
  }
  return open;
}

function bar(tree, node) {
  const parts = tree.bar[node]?.map((share, colour) => [share, colour]) ?? [[1, tree.colour[node]]];
  const part = ([share, colour]) => element("i", { style: `flex: ${share}; background: ${data.colours[colour]}` });
  return element("span", { class: "bar" }, parts.map(part));
}

function nodeButton(view, node, isOpen, isDiagram) {
  const { tree } = view, isLeaf = !view.children(node).length;
  const answer = tree.shortAnswer[node] ?? tree.answer[node];
  const heading = isDiagram ? isOpen && view.tested(node) : tree.merged[node] || "all rows";
  return element(
    "button",
    { class: isOpen ? "node inner" : "node", "data-node": node, tabindex: -1 },
    heading && element(isDiagram ? "b" : "span", {}, heading),
    !isOpen && element("b", {}, isDiagram ? answer : `→ ${answer}`),
    element("small", {}, tree.size[node]),
    !(isOpen && isDiagram) && bar(tree, node),
    isLeaf && element("small", {}, tree.certainty[node]),
    !isLeaf && !isOpen && element("small", {}, `+ ${leaves(view.leavesUnder[node])}`),
    view.weakest.includes(node) && element("small", { class: "tag" }, "✂ falls next"),
  );
}

function drawNodes(view, wanted) {
  const open = opened(view, wanted), list = byId("tree"), drawn = [0], depths = { 0: 0 };
  const below = (node) => (open.has(node) && depths[node] < DEEPEST_SHOWN ? view.children(node).slice(0, BRANCHES_SHOWN) : []);
  for (const node of drawn) {
    for (const child of below(node)) depths[child] = depths[node] + 1;
    drawn.push(...below(node));
  }
  const isDiagram = drawn.filter((node) => !below(node).length).length * LEAF_WIDTH <= list.parentNode.clientWidth - 8;
  list.className = isDiagram ? "diagram" : "outline";
  const items = new Map();
  for (const node of drawn.toReversed()) {
    const children = below(node).map((child) => items.get(child)), nHidden = view.children(node).length - children.length;
    items.set(node, element(
      "li",
      { class: view.falls(node) ? "falls" : "" },
      isDiagram && node && element("span", { class: "branch" }, view.tree.branch[node]),
      nodeButton(view, node, children.length > 0, isDiagram),
      children.length && element("ul", {}, children, nHidden && element("li", {}, `and ${nHidden} more branches`)),
    ));
  }
  list.replaceChildren(items.get(0));
}

function drawOverview(view, onPick) {
  const canvas = byId("overview"), { tree } = view;
  byId("whole").hidden = view.nodes.length <= NODES_SHOWN;
  const { width, height } = canvas.getBoundingClientRect();
  if (!width) return;
  [canvas.width, canvas.height] = [width * devicePixelRatio, height * devicePixelRatio];
  const pen = canvas.getContext("2d"), starts = [0], depths = [0], isDoomed = [];
  const span = (node) => (width * tree.weight[node]) / tree.weight[0];
  pen.scale(devicePixelRatio, devicePixelRatio);
  for (const node of view.nodes) {
    let start = starts[node];
    for (const child of view.children(node)) {
      [starts[child], depths[child], isDoomed[child]] = [start, depths[node] + 1, view.falls(node)];
      start += span(child);
    }
  }
  const level = height / Math.max(depths[view.nodes.at(-1)] + 1, 6), gap = level > 4 ? 0.6 : 0;
  for (const node of [...view.nodes.filter((each) => !isDoomed[each]), ...view.nodes.filter((each) => isDoomed[each])]) {
    pen.fillStyle = isDoomed[node] ? "black" : data.colours[tree.colour[node]];
    const wide = isDoomed[node] ? Math.max(span(node) - gap, 2) : span(node) - (span(node) > 3 ? gap : 0);
    pen.fillRect(starts[node], depths[node] * level, wide, level - gap);
  }
  canvas.onclick = ({ offsetX, offsetY }) => {
    const isAbove = (node) => starts[node] <= offsetX && offsetX < starts[node] + span(node) && depths[node] * level <= offsetY;
    onPick(view.nodes.findLast(isAbove) ?? 0);
  };
}
