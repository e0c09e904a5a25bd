// The evidence for one cell: the labels, the points that they earn, and the topic's text.

/** Only 0, which means no evidence, shows as 0. */
function scoreText(value, decimals) {
  if (Number.isInteger(value)) return whole(value);
  return Number(value.toFixed(decimals)) ? value.toFixed(decimals) : value.toPrecision(1);
}

/** Null if the page left the cell out. */
const scoreOf = (cluster, column) =>
  cellsOf(cluster.cells).get(column) ?? (cluster.isWhole ? 0 : null);

function cellScoreText(set, cluster, column) {
  const score = scoreOf(cluster, column);
  return score === null ? "a low score" : scoreText(score, set.decimals);
}

function roleOf(cluster, column) {
  if (column === cluster.column) return "its topic";
  if (column !== cluster.rival) return "not its topic";
  return cluster.column === null ? "the closest topic" : "the runner-up";
}

function evidence(set, cluster, column) {
  const topic = data.topics[column];
  const points = cluster.points[column];
  // The points also know of matches in any part of the text that the page leaves out.
  const inText = offered([
    termsIn(topic.text),
    ...(points?.terms ?? []).map((term) => term.split(" ")),
  ]);
  const inLabels = offered(cluster.labels.map(([text]) => termsIn(text)));
  const label = ([text, isDiscriminating]) =>
    html("li", { class: isDiscriminating && "discriminating" }, marked(text, inText));
  const labelsCut =
    cluster.labelsLeftOut > 0 &&
    `To stay small, this page leaves out ${whole(cluster.labelsLeftOut)} more, which were scored.`;
  const sum = pointsText(set, cluster, column);
  return [
    html(
      "h3",
      {},
      html(
        "span",
        {},
        html("span", { class: "name" }, topic.name),
        " ",
        html("span", { class: "hint" }, roleOf(cluster, column)),
      ),
      html("span", { class: "score" }, cellScoreText(set, cluster, column)),
    ),
    html("h4", {}, `Labels of cluster ${cluster.id}`),
    html("ul", { class: "labels" }, cluster.labels.map(label)),
    html("p", { class: "hint" }, labelsCut),
    sum && [html("h4", {}, "Points"), html("p", { class: "points" }, sum)],
    html("h4", {}, "Reference text"),
    html(
      "div",
      {
        class: "text",
        tabindex: 0,
        role: "group",
        "aria-label": `Text of ${topic.name}`,
        dir: "auto",
      },
      marked(topic.text, inLabels),
    ),
    html("p", { class: "hint about" }, topic.about),
  ];
}

/** The sum behind a cell, as in "full moon 0.21 + night 0.08 = 0.29". */
function pointsText(set, cluster, column) {
  const points = cluster.points[column];
  if (!points) {
    return (
      set.tracedCells > 0 &&
      scoreOf(cluster, column) !== 0 &&
      `To stay small, this page holds them for each cluster's ${set.tracedCells} best topics.`
    );
  }
  if (!points.count) return null;
  const amount = (value) => scoreText(value, set.decimals + 1);
  const parts = points.parts.map(([words, value]) => [
    html("b", {}, words),
    `\u00a0${amount(value)}`,
  ]);
  if (points.count > parts.length)
    parts.push(`${whole(points.count - parts.length)} smaller parts`);
  return [
    parts.map((part, place) => [place > 0 && " + ", part]),
    points.count > 1 && ` = ${amount(points.total)}`,
  ];
}
