// The error curve. Like the slider, it runs from the largest tree to the root alone.

// Returns a function that moves the cursor to a row.
function drawCurve(onPick) {
  const svg = byId("curve"), { rows } = data;
  const { width, height } = svg.getBoundingClientRect();
  const [left, right, top, bottom] = [34, width - 14, 8, height - 36];
  const most = rows.at(-1).leaves, scaled = most > 30 ? Math.log : (count) => count - 1;
  const highest = rows.reduce((found, row) => Math.max(found, (row.xerror ?? 0) + (row.xstd ?? 0)), 1) * 1.04;
  const x = (count) => right - ((right - left - 12) * scaled(count)) / (scaled(most) || 1);
  const y = (error) => bottom - ((bottom - top) * error) / highest;
  const points = (error) => rows.map((row) => `${x(row.leaves)},${y(error(row))}`);
  const parts = [];

  const step = highest < 1.6 ? 0.25 : Math.ceil(highest / 2.5) / 2;
  for (let error = 0; error <= highest; error += step) {
    parts.push(shape("line", { class: "grid", x1: left, x2: right, y1: y(error), y2: y(error) }));
    parts.push(shape("text", { x: left - 5, y: y(error) + 4, "text-anchor": "end" }, `${error}`));
  }
  const round = [1, 10, 100, 1000, 10000].flatMap((power) => [power, 2 * power, 5 * power]);
  let last = Infinity;
  for (const count of most > 30 ? round.filter((each) => each <= most) : rows.map((row) => row.leaves)) {
    if (last - x(count) < 10 + 7 * `${count}`.length) continue;
    last = x(count);
    parts.push(shape("text", { x: last, y: bottom + 16, "text-anchor": "middle" }, `${count}`));
  }
  parts.push(shape("text", { x: (left + right) / 2, y: height - 3, "text-anchor": "middle" }, "Leaves"));

  if ("xerror" in rows[0]) {
    const upper = points((row) => row.xerror + row.xstd), lower = points((row) => Math.max(0, row.xerror - row.xstd));
    parts.push(shape("polygon", { class: "band", points: [...upper, ...lower.reverse()].join(" ") }));
  }
  for (const name of ["rel_error", "xerror"].filter((each) => each in rows[0])) {
    parts.push(shape("polyline", { class: name, points: points((row) => row[name]).join(" ") }));
  }
  const marks = ["m-4,0 a4,4 0 1 0 8,0 a4,4 0 1 0 -8,0", "m-8,0 l8,8 8,-8 -8,-8 z"]; // a circle and a diamond
  for (const [name, row] of Object.entries(data.choices)) {
    const d = `M${x(rows[row].leaves)},${y(rows[row].xerror)} ${marks[name === "Minimum" ? 0 : 1]}`;
    parts.push(shape("path", { class: "choice", d }));
  }

  const cursor = shape("line", { class: "cursor", y1: top, y2: bottom });
  svg.replaceChildren(cursor, ...parts);
  svg.onclick = (event) => {
    const distance = (row) => Math.abs(x(rows[row].leaves) - (event.clientX - svg.getBoundingClientRect().left));
    onPick(rows.reduce((nearest, _, row) => (distance(row) < distance(nearest) ? row : nearest), 0));
  };
  return (row) => {
    cursor.style.display = row === null ? "none" : "";
    for (const end of ["x1", "x2"]) cursor.setAttribute(end, x(rows[row ?? 0].leaves));
  };
}
