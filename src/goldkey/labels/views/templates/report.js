// The label report: which set of labels, which cluster and which two topics are shown.

let set, clusterChooser;
const chosen = { row: 0, column: 0 };
const topicNames = data.topics.map((topic) => topic.name);
/** Another run's topics have only numbers, so they go by their first labels, as clusters do. */
const topicTitles = data.topics.map(({ name, text }) =>
  data.isAnotherRun ? `${name}: ${piecesOf(text).join("").split(/,\s+/, 3).join(", ")}` : name,
);
const titleByName = new Map(topicNames.map((name, column) => [name, topicTitles[column]]));
const withTitles = (table) =>
  data.isAnotherRun
    ? withNames(table, ["Topic", "Runner-up"], (name) => titleByName.get(name) ?? name)
    : table;
const topicChooser = chooser("topic", "Topic", topicTitles, showTopic);
const rivalChooser = chooser("rival", "Beside", topicTitles, (rival) =>
  show(chosen.row, chosen.column, rival),
);
const setNames = data.sets.map((one) => one.name);
const setChooser = byId("set") && chooser("set", "Show", setNames, showSet);
/** With several sets, a saved file must say which one it is of. */
const named = (table) => (setChooser ? { ...table, name: `${table.name}, ${set.name}` } : table);
const rowOf = (id) => set.clusters.findIndex((cluster) => cluster.id === id);

/** Shows a cluster against a topic, and beside that its own topic or else the runner-up. */
function show(row, column = null, rival = null, remark = "") {
  const cluster = set.clusters[row];
  column ??= cluster.column ?? cluster.rival ?? 0;
  rival ??= [cluster.column, cluster.rival].find((other) => other !== null && other !== column);
  Object.assign(chosen, { row, column });
  keepPlace({ set: setChooser && set.name, cluster: cluster.id, topic: topicNames[column] });
  clusterChooser.selectedIndex = row;
  topicChooser.selectedIndex = column;
  rivalChooser.selectedIndex = rival ?? -1;
  fill(
    byId("summary"),
    remark,
    badge(cluster.status, data.tones[cluster.status]),
    " ",
    cluster.summary,
  );
  fill(byId("first"), evidence(set, cluster, column));
  fill(byId("second"), rival !== undefined && evidence(set, cluster, rival));
}

/** Shows a topic with its own cluster; if it has none, with the closest. */
function showTopic(column) {
  const rows = range(set.clusters.length);
  const own = rows.filter((row) => set.clusters[row].column === column);
  const scores = new Map(
    (own.length ? own : rows).map((row) => [row, scoreOf(set.clusters[row], column) ?? 0]),
  );
  const best = [...scores.keys()].reduce((a, b) => (scores.get(b) > scores.get(a) ? b : a));
  const name = topicNames[column].replace(/^\d+$/, "topic $&");
  let remark =
    own.length > 1
      ? `${name} has ${whole(own.length)} clusters, and this one scores highest.`
      : null;
  if (!own.length)
    remark = `No cluster is mapped to ${name}.${scores.get(best) ? " This one comes closest." : ""}`;
  show(best, column, null, remark && html("b", {}, remark, html("br", {})));
}

function showSet(number) {
  if (set === data.sets[number]) return;
  const before = set?.clusters[chosen.row].id;
  set = data.sets[number];
  if (setChooser) setChooser.selectedIndex = number;
  showPartsOfSet(number, set.name);
  clusterChooser = chooser(
    "cluster",
    "Cluster",
    set.clusters.map((cluster) => cluster.name),
    (row) => show(row),
  );
  const showCase = ([row, column]) => (row === null ? showTopic(column) : show(row));
  const links = { 0: (row) => show(row) };
  const runnerUp = set.pairs.header.indexOf("Runner-up");
  if (runnerUp > 0) links[runnerUp] = (row) => show(row, set.clusters[row].rival);
  new Table("pairs", named(withTitles(set.pairs)), links);
  showCases(named(withTitles(set.cases)), { 1: showCase, 3: showCase });
  drawMap();
  const firstCase = set.cases.keys.find(([row]) => row !== null)?.[0] ?? 0;
  show(rowOf(before) < 0 ? firstCase : rowOf(before));
}

function drawMap() {
  byId("cells-cut").hidden = set.clusters.every((cluster) => cluster.isWhole);
  new HeatMap("map", {
    title: `Scores of ${set.name}`,
    rows: set.clusters,
    columns: topicTitles,
    axisNames: ["Topic", "Cluster"],
    outlined: "A cluster's own topic",
    format: (value) => scoreText(value, set.decimals),
    describe(row, column) {
      const cluster = set.clusters[row];
      return `Cluster ${cluster.id} and ${topicNames[column].replace(/^\d+$/, "topic $&")} (${roleOf(cluster, column)}): ${cellScoreText(set, cluster, column)}`;
    },
    onOpen: show,
  });
}

data.differences.forEach((table, place) => {
  const showIn = (number, side) => (rows) => {
    showSet(number);
    show(rows[side]);
  };
  const id = `differences-${place + 1}`;
  if (table?.rows.length || table?.cut)
    new Table(id, table, { 1: showIn(0, 0), 4: showIn(place + 1, 1) });
  else if (table) fill(byId(id), "Every cluster has the same topic and status in both.");
});
followAddress(({ set: name, cluster, topic }) => {
  if (!set || setNames.includes(name)) showSet(Math.max(setNames.indexOf(name), 0));
  if (rowOf(cluster) < 0) return false;
  show(rowOf(cluster), topicNames.includes(topic) ? topicNames.indexOf(topic) : null);
  return true;
});
