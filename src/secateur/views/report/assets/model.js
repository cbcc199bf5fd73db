// The trees, and which of them is in view. Parents come before their children in every list.

const data = JSON.parse(byId("data").textContent);

for (const tree of data.trees) {
  tree.children = tree.parent.map(() => []);
  tree.parent.forEach((parent, node) => node && tree.children[parent].push(node));
}

// A row of the cp table; or, for null, the fitted tree where that is no row.
class View {
  constructor(row) {
    this.row = row;
    this.tree = data.trees[row === null ? 1 : 0];
    this.nodes = [0];
    for (const node of this.nodes) for (const child of this.children(node)) this.nodes.push(child);
    this.leavesUnder = new Int32Array(this.tree.parent.length);
    for (const node of this.nodes.toReversed()) {
      this.leavesUnder[node] ||= 1;
      if (node) this.leavesUnder[this.tree.parent[node]] += this.leavesUnder[node];
    }
    const tops = this.nodes.filter((node) => this.falls(node) && !(node && this.falls(this.tree.parent[node])));
    this.weakest = tops.sort((one, other) => this.tree.weight[other] - this.tree.weight[one]);
  }

  children(node) {
    return this.tree.firstRow[node] <= (this.row ?? 0) ? this.tree.children[node] : [];
  }

  // Whether the next step of the slider takes away this node's split.
  falls(node) {
    return this.tree.firstRow[node] === this.row;
  }

  ancestors(node) {
    const found = [];
    while ((node = this.tree.parent[node]) >= 0) found.push(node);
    return found.reverse();
  }

  tested(node) {
    return data.columns[this.tree.column[node]];
  }

  // The lowest test of each column already has those above it merged in.
  premise(node) {
    const path = [...this.ancestors(node), node].slice(1);
    const byColumn = new Map(path.map((each) => [this.tree.column[this.tree.parent[each]], this.tree.merged[each]]));
    return [...byColumn.values()].join(" and ");
  }

  leavesInOrder(most) {
    const found = [];
    for (const stack = [0]; stack.length && found.length < most; ) {
      const node = stack.pop();
      if (!this.children(node).length) found.push(node);
      for (const child of this.children(node).toReversed()) stack.push(child);
    }
    return found;
  }
}
