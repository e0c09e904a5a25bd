// The cluster report: the choice of a model, and which view and cluster are shown.

const viewNames = data.views.map((one) => one.name);
const viewChooser = byId("set") && chooser("set", "Show", viewNames, showView);
/** With several views, a saved file must say which one it is of. */
const titled = (title) => (viewChooser ? `${title}, ${view.name}` : title);
const named = (table) => ({ ...table, name: titled(table.name) });

function showView(number) {
  if (view === data.views[number]) return;
  const before = view?.clusters[clusterChooser?.selectedIndex]?.id;
  const isSameClustering = view?.clustering === data.views[number].clustering;
  view = data.views[number];
  clustersById = new Map(view.clusters.map((cluster) => [cluster.id, cluster]));
  if (viewChooser) viewChooser.selectedIndex = number;
  showPartsOfSet(number, view.name);
  keepPlace({ set: view.name });
  if (view.classes) showClasses(view.classes);
  if (view.gold) showClusterTable("gold", withNames(view.gold, ["Cluster"], clusterName));
  if (byId("clusters")) showClusterTable("clusters", withNames(view.table, ["Rival"], clusterName));
  if (!byId("detail")) return;
  const names = view.clusters.map(({ name }) => shortened(name, 50));
  clusterChooser = chooser("cluster", "Cluster", names, (at) => showCluster(view.clusters[at].id));
  const showPair = (pair) => showCluster(...pair);
  showCases(named(view.cases), { 1: showPair });
  const { keys, rows } = view.closest;
  const pairs = rows.map((row, place) => [...keys[place].map(clusterName), row.at(-1)]);
  byId("pairs").hidden = !pairs.length;
  new Table("closest", named({ ...view.closest, rows: pairs }), {
    0: showPair,
    1: (pair) => showPair(pair.toReversed()),
  });
  const first = view.cases.keys[0] ?? [view.clusters[0]?.id];
  showPair(isSameClustering && clusterOf(before) ? [before] : first);
}

/** Its rows can be opened if the page has documents to show. */
function showClusterTable(id, content) {
  if (byId("detail")) new Table(id, named(content), { 0: showCluster });
  else new Table(id, named({ ...content, keys: null }));
}

function showClasses({ rows, columns, table }) {
  new Table("classes", named(table));
  new HeatMap("map", {
    title: titled("Documents by cluster and class"),
    rows,
    columns,
    axisNames: ["Class", "Cluster"],
    outlined: "A cluster's largest class",
    format: whole,
    describe(row, column) {
      const count = cellsOf(rows[row].cells).get(column) ?? 0;
      return `Cluster ${shortened(rows[row].name, 50)} and ${columns[column]}: ${whole(count)} of its ${whole(rows[row].size)} documents`;
    },
  });
}

function drawMethods({ methods: pointsByMethod, countTicks }) {
  const methods = pointsByMethod.map(({ points, ...line }) => ({
    ...line,
    x: points.map(([count]) => count || 1),
    y: points.map(([, quality]) => quality),
  }));
  const [counts, qualities] = ["x", "y"].map((axis) => methods.flatMap((line) => line[axis]));
  const [least, most] = [Math.min(0, ...qualities), Math.max(0.1, ...qualities)];
  const step = most - least > 0.8 ? 0.2 : 0.1;
  const [first, last] = [Math.floor(least / step + 0.1), Math.ceil(most / step)];
  const [fewest, largest] = [Math.min(...counts), Math.max(...counts)];
  const margin = largest > fewest ? (largest / fewest) ** 0.07 : 1.1;
  const chart = new Chart({
    title: "Quality of each method",
    x: "Number of clusters",
    y: "Quality",
    counts: [fewest / margin, largest * margin],
    countTicks,
    yTicks: range(last - first + 1).map((place) => Number(((first + place) * step).toFixed(1))),
  });
  chart.draw(methods.map((line) => ({ ...line, hasDots: true })));
  fill(byId("methods"), chart.node);
  fill(byId("methods-legend"), chart.key());
  byId("choice").className = data.overview.models.header.length > 6 ? "beside wide" : "beside";
}

if (data.methods.length) drawMethods(data);
for (const [id, content] of Object.entries(data.overview)) {
  if (viewChooser) new Table(id, { ...content, opens: "chosen" }, { 0: showView });
  else new Table(id, { ...content, keys: null });
}
followAddress(({ set, cluster, beside }) => {
  if (!view || viewNames.includes(set)) showView(Math.max(viewNames.indexOf(set), 0));
  if (!byId("detail") || !clusterOf(cluster)) return false;
  showCluster(cluster, beside);
  return true;
});
