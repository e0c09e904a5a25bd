// The labels' fit: which set and which cluster are shown, with its curve and its documents.

const CHANCE = {
  name: "chance",
  colour: "#8a929c",
  width: 1,
  dashes: [3, 3],
  x: [0, 1],
  y: [0, 1],
};
const rocChart = new Chart({
  title: "How the labels rank the documents",
  x: "Share of outsiders",
  y: "Share of members",
});
let set, clusterChooser;

function documentList(heading, documents) {
  const entry = ([number, cluster, score, snippet]) =>
    html(
      "div",
      { class: "document" },
      html("p", { class: "hint" }, `Document ${whole(number)}, cluster ${cluster}, score ${score}`),
      html("p", { dir: "auto" }, snippet),
    );
  return [
    html("h3", {}, heading),
    documents.length ? documents.map(entry) : html("p", { class: "hint" }, "None."),
  ];
}

/** The cluster's curve under each set that labels it, the chosen set's first. */
function curvesOf(name) {
  const others = data.sets.filter((other) => other !== set && other.clustering === set.clustering);
  return [set, ...others].flatMap(({ clusters, colour, dashes, name: setName }) =>
    clusters
      .filter((cluster) => cluster.name === name)
      .map(({ labels, auc, roc: [x, y] }) => ({
        name: `AUC ${auc}, ${setName}: ${shortened(labels, 60)}`,
        colour,
        dashes,
        x,
        y,
      })),
  );
}

function showCluster(row) {
  const cluster = set.clusters[row];
  const rival = set.clusters.findIndex((other) => other.name === cluster.rival);
  const showRival = () => {
    showCluster(rival);
    openDetail();
  };
  clusterChooser.selectedIndex = row;
  fill(
    byId("about"),
    html(
      "h3",
      {},
      `Cluster ${cluster.name}: ${cluster.labels}`,
      " ",
      cluster.verdict && badge(cluster.verdict, data.tones[cluster.verdict]),
    ),
    html(
      "p",
      {},
      `Documents: ${whole(cluster.size)}. `,
      cluster.verdict && `${cluster.reason[0].toUpperCase()}${cluster.reason.slice(1)}. `,
      rival >= 0 && button(`Show cluster ${cluster.rival}`, showRival, { class: "link on-screen" }),
    ),
    cluster.absent && html("p", { class: "hint" }, `Never found in the texts: ${cluster.absent}.`),
  );
  byId("fit").hidden = !cluster.roc[0].length;
  rocChart.draw([...curvesOf(cluster.name), CHANCE]);
  fill(
    byId("roc-legend"),
    rocChart.lines.map((line) => html("span", {}, lineSample(line), line.name)),
  );
  fill(byId("members"), documentList("Members that fit worst", cluster.members));
  fill(byId("outsiders"), documentList("Outsiders that fit best", cluster.outsiders));
}

function showSet(number) {
  set = data.sets[number];
  showPartsOfSet(number);
  clusterChooser = chooser(
    "cluster",
    "Cluster",
    set.clusters.map(({ name, labels }) => `${name}: ${shortened(labels, 40)}`),
    showCluster,
  );
  if (byId("cases")) showCases(set.cases, { 0: showCluster });
  new Table("clusters", set.table, { 0: showCluster });
  showCluster(set.cases.keys[0] ?? 0);
}

fill(byId("roc"), rocChart.node);
if (byId("set"))
  chooser(
    "set",
    "Show",
    data.sets.map((one) => one.name),
    showSet,
  );
showSet(0);
