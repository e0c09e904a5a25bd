const { positives, negatives, found, rankings } = data;
const items = found + negatives;
const [LEFT, TOP, SIDE, DRAWN_AT_FIRST] = [46, 10, 300, 7];
const svg = (tag, attributes, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
const logShare = (n) => Math.log(n) / Math.log(items);
const quarters = [0, 0.25, 0.5, 0.75, 1].map((value) => [value, value]);
const decades = Array.from({ length: Math.log10(items) + 1 }, (_, power) => [
  logShare(10 ** power),
  (10 ** power).toLocaleString("en", { notation: "compact" }),
]);

// Each chart places the top n items, of which tp are positive, in the unit square.
const charts = [
  { x: "False positive rate", y: "True positive rate", ticks: quarters, start: [[0, 0]], at: (n, tp) => [(n - tp) / negatives, tp / positives] },
  { x: "Recall", y: "Precision", ticks: quarters, start: [], at: (n, tp) => [tp / positives, tp / n] },
  { x: "Top n items", y: "Precision", ticks: decades, start: [], at: (n, tp) => [logShare(n), tp / n] },
];
const pixel = ([x, y]) => [LEFT + x * SIDE, TOP + (1 - y) * SIDE];
const stroke = ({ colour, dashes }) => ({ stroke: colour, "stroke-width": 2, "stroke-dasharray": dashes.map((d) => 2 * d).join(" ") });
let current = rankings[0];
let cut = 0;

function line(chart, lengths, expected, style) {
  const points = [...chart.start, ...lengths.map((n, number) => chart.at(n, expected[number]))];
  return svg("path", { d: `M${points.map((point) => pixel(point).map((v) => v.toFixed(1))).join("L")}`, ...style });
}

function draw(chart) {
  const lengths = [...rankings[0].lengths, found, negatives].sort((a, b) => a - b);
  const cases = [(n) => Math.min(n, found), (n) => (n * found) / items, (n) => Math.max(n - negatives, 0)];
  const text = (x, y, content, more = {}) => svg("text", { x, y, ...more }, content);
  chart.dot = svg("circle", { r: 5, fill: "#fff", "stroke-width": 3 });
  chart.lines = rankings.map((ranking) => line(chart, ranking.lengths, ranking.expected, stroke(ranking)));
  const label = `${chart.y} against ${chart.x.toLowerCase()}; the arrow keys move the cut`;
  const node = svg(
    "svg",
    { class: "chart", viewBox: "0 0 360 352", tabindex: 0, role: "application", "aria-label": label },
    svg("rect", { x: LEFT, y: TOP, width: SIDE, height: SIDE, fill: "none", stroke: "#d5d9de" }),
    ...chart.ticks.map(([x, name]) => text(pixel([x, 0])[0], TOP + SIDE + 16, name)),
    ...quarters.map(([y, name]) => text(LEFT - 16, pixel([0, y])[1] + 4, name)),
    text(LEFT + SIDE / 2, 346, chart.x),
    text(-TOP - SIDE / 2, 10, chart.y, { transform: "rotate(-90)" }),
    ...cases.map((tp) => line(chart, lengths, lengths.map(tp), { stroke: "#888", "stroke-dasharray": "3 3" })),
    ...chart.lines.toReversed(),
    chart.dot,
  );
  node.addEventListener("pointermove", ({ clientX, clientY }) => {
    pointAt(chart, new DOMPoint(clientX, clientY).matrixTransform(node.getScreenCTM().inverse()));
  });
  onArrows(node, (along, down) => {
    const drawn = rankings.filter((ranking) => ranking.box.checked);
    const next = down ? (drawn.at((drawn.indexOf(current) + Math.sign(down)) % drawn.length) ?? current) : current;
    const [, tp, fp] = current.cuts[cut];
    show(next, down ? next.cuts.findIndex((other) => other[1] + other[2] >= tp + fp) : cut + along);
  });
  return node;
}

function pointAt(chart, pointer) {
  let nearest = [Infinity, current, cut];
  for (const ranking of rankings.filter(({ box }) => box.checked)) {
    ranking.cuts.forEach(([, tp, fp], number) => {
      const [x, y] = pixel(chart.at(tp + fp, tp));
      const distance = Math.hypot(x - pointer.x, y - pointer.y);
      if (distance < nearest[0]) nearest = [distance, ranking, number];
    });
  }
  show(nearest[1], nearest[2]);
}

function show(ranking, number) {
  [current, cut] = [ranking, clamp(number, 0, ranking.cuts.length - 1)];
  const [threshold, tp, fp] = ranking.cuts[cut];
  for (const chart of charts) {
    const [cx, cy] = pixel(chart.at(tp + fp, tp));
    filled(chart.dot, { cx, cy, stroke: ranking.colour }, []);
  }
  const share = (part, all) => (part / all).toFixed(3);
  fill(byId("readout"), [
    html("strong", {}, ranking.name),
    ` at threshold ${threshold} keeps the top ${whole(tp + fp)}: TP ${whole(tp)}, FP ${whole(fp)}, `,
    `precision ${share(tp, tp + fp)}, recall ${share(tp, positives)}, false positive rate ${share(fp, negatives)}`,
  ]);
}

function legendEntry(ranking, number) {
  ranking.box = html("input", { type: "checkbox" });
  ranking.box.checked = number < DRAWN_AT_FIRST;
  const toggle = () => charts.forEach((chart) => (chart.lines[number].style.display = ranking.box.checked ? "" : "none"));
  ranking.box.addEventListener("change", toggle);
  toggle();
  const sample = svg("svg", { viewBox: "0 0 32 10" }, svg("path", { d: "M0 5H32", ...stroke(ranking) }));
  return html("label", {}, ranking.box, sample, ranking.name);
}

function showMistakes(ranking) {
  const row = ([rank, item, score]) =>
    html("tr", {}, html("td", {}, whole(rank)), html("td", { class: "words" }, item), html("td", {}, score));
  for (const kind of ["false", "true"]) fill(byId(kind), ranking[kind].map(row));
}

fill(byId("charts"), charts.map(draw));
fill(byId("legend"), rankings.map(legendEntry));
fill(byId("ranking"), rankings.map(({ name }) => html("option", {}, name)));
byId("ranking").addEventListener("change", ({ target }) => showMistakes(rankings[target.selectedIndex]));
showMistakes(current);
show(current, current.cuts.length >> 1);
