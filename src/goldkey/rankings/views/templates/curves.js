// The curves, their legend, and the readout of the cut that the dot stands on.

const DRAWN_AT_FIRST = 7;
const { panels, rankings, longest } = data.charts;
const references = data.charts.references.map((reference) => ({
  ...reference,
  colour: "#8a929c",
  width: 1,
}));
const drawn = new Set(rankings.slice(0, DRAWN_AT_FIRST));
const drawnRankings = () => rankings.filter((ranking) => drawn.has(ranking));
let dot = { ranking: null, cut: 0 };

/** Where a cut lies on each kind of chart. Means over groups have no place on the ROC curve. */
const POINT_OF = {
  roc: ({ fpr, recall }, cut) => fpr && [fpr[cut], recall[cut]],
  pr: ({ recall, precision }, cut) => [recall[cut], precision[cut]],
  precision: ({ n, precision }, cut) => [n[cut], precision[cut]],
};

const charts = panels.map(([kind, title, x, y]) => {
  const chart = new Chart({
    title,
    x,
    y,
    counts: kind === "precision" && [1, longest],
    onPoint: (pixel) => pointAt(chart, pixel),
    onMove,
  });
  return Object.assign(chart, { kind });
});

function drawCurves() {
  charts.forEach((chart, panel) => {
    const line = (curve) => ({
      ...curve,
      x: curve.lines[panel][0],
      y: curve.lines[panel][1],
      band: chart.kind === "precision" && curve === dot.ranking && curve.band,
    });
    chart.draw([...drawnRankings(), ...references].map(line));
  });
}

function moveDot(ranking, cut) {
  const isOtherRanking = ranking !== dot.ranking;
  const cuts = ranking?.cuts.n.length;
  dot = { ranking, cut: cuts ? clamp(cut, 0, cuts - 1) : 0 };
  if (isOtherRanking) drawCurves();
  for (const chart of charts)
    chart.mark(cuts && POINT_OF[chart.kind](ranking.cuts, dot.cut), ranking?.colour);
  fill(
    byId("readout"),
    ranking
      ? [
          html("b", {}, ranking.name),
          cuts ? cutText(ranking.cuts, dot.cut) : " holds no judged item.",
        ]
      : "No curve is ticked.",
  );
}

function cutText({ n, tp, thresholds, precision, recall, fpr }, cut) {
  const rates = { precision, recall, "false positive rate": fpr };
  const figures = Object.entries(rates)
    .filter(([, values]) => values)
    .map(([name, values]) => `${name} ${values[cut].toFixed(3)}`);
  if (data.groups)
    return `, in the top ${whole(n[cut])} of each group: mean ${figures.join(", mean ")}`;
  if (!thresholds) return `, in the top ${whole(n[cut])}: estimated ${figures.join(", ")}`;
  // A plain list's scores only repeat its ranks. Rankings that are alike each have their own.
  const scores = thresholds
    .filter(([, all]) => all[cut] !== null && all.some((x, place) => x !== String(n[place])))
    .map(([name, all]) => (thresholds.length > 1 ? `${all[cut]} (${name})` : all[cut]));
  return `${scores.length ? ` at threshold ${scores.join(", ")}` : ", cut here,"} keeps the top ${whole(n[cut])}: ${whole(tp[cut])} right, ${whole(n[cut] - tp[cut])} wrong; ${figures.join(", ")}`;
}

/** Puts the dot on a ranking, where it keeps about as many items as it does now. */
function moveDotTo(ranking, length = dot.ranking?.cuts.n[dot.cut] ?? Math.sqrt(longest)) {
  const cut = ranking?.cuts.n.findIndex((n) => n >= length);
  moveDot(ranking, cut < 0 ? Infinity : cut);
}

function pointAt(chart, pointer) {
  let nearest = { distance: Infinity, ...dot };
  for (const ranking of drawnRankings()) {
    for (const cut of ranking.cuts.n.keys()) {
      const point = POINT_OF[chart.kind](ranking.cuts, cut);
      if (!point) return;
      const { x, y } = chart.pixel(...point);
      const distance = Math.hypot(x - pointer.x, y - pointer.y);
      if (distance < nearest.distance) nearest = { distance, ranking, cut };
    }
  }
  moveDot(nearest.ranking, nearest.cut);
}

function onMove(across, down) {
  const visible = drawnRankings();
  if (down)
    moveDotTo(visible.at((visible.indexOf(dot.ranking) + Math.sign(down)) % visible.length));
  else moveDot(dot.ranking, dot.cut + across);
}

const boxes = rankings.map((ranking) =>
  html("input", {
    type: "checkbox",
    autocomplete: "off",
    onchange: () => drawOnly(rankings.filter((_, place) => boxes[place].checked)),
  }),
);

function drawOnly(wanted) {
  drawn.clear();
  for (const ranking of wanted) drawn.add(ranking);
  rankings.forEach((ranking, place) => (boxes[place].checked = drawn.has(ranking)));
  moveDotTo(drawn.has(dot.ranking) ? dot.ranking : wanted[0]);
  drawCurves();
}

function legendEntry(ranking, place) {
  const only = button("only", () => drawOnly([ranking]), {
    class: "link on-screen",
    "aria-label": `Only ${ranking.name}`,
  });
  const label = html(
    "label",
    {},
    boxes[place],
    lineSample(ranking),
    ranking.name,
    " ",
    html("span", { class: "hint" }, ranking.figure),
  );
  return html("span", {}, label, " ", rankings.length > 1 && only);
}

fill(
  byId("charts"),
  charts.map((chart) => chart.node),
);
fill(
  byId("legend"),
  rankings.map(legendEntry),
  rankings.length > 1 && button("Draw all", () => drawOnly(rankings), { class: "link on-screen" }),
  references.map((reference) =>
    html("span", { class: "hint" }, lineSample(reference), reference.name),
  ),
);
drawOnly(drawnRankings());
