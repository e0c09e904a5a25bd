// One cluster in full: its verdict, its documents, and its labels' curve.

const OPENING_LETTERS = 220;
const CHANCE = {
  name: "chance",
  colour: "#8a929c",
  width: 1,
  dashes: [3, 3],
  x: [0, 1],
  y: [0, 1],
};
let view, clustersById, clusterChooser;

const clusterOf = (id) => clustersById.get(id);
const clusterName = (id) => clusterOf(id)?.name ?? id;
const unsplit = (text) => piecesOf(text).join("");

function clusterLink(id) {
  const open = () => openDetail(() => showCluster(id));
  const cluster = clusterOf(id);
  return cluster ? button(shortened(cluster.name, 50), open, { class: "link" }) : `cluster ${id}`;
}

/** A document's opening, which opens into all that the page holds of it. */
function documentEntry([place, cluster], words, isOutsider) {
  const [name, text] = data.documents[place];
  const body = html("p", { dir: "auto" }, marked(text, words));
  const toggle = ({ target }) => {
    const isOpen = !body.classList.toggle("folded");
    fill(withAttributes(target, { "aria-expanded": `${isOpen}` }), isOpen ? "Close" : "Open");
  };
  const isLong = unsplit(text).length > OPENING_LETTERS;
  body.classList.toggle("folded", isLong);
  const opener = button("Open", toggle, { class: "link on-screen", "aria-expanded": "false" });
  const about = [name, isOutsider && [", in ", clusterLink(cluster)], isLong && [" · ", opener]];
  return html("div", { class: "document" }, html("p", { class: "hint" }, about), body);
}

function documentList(heading, entries, labels, areOutsiders = false) {
  const words = offered(labels.map(termsIn));
  return [
    html("h3", {}, heading),
    entries.map((entry) => documentEntry(entry, words, areOutsiders)),
    !entries.length && html("p", { class: "hint" }, "None."),
  ];
}

/** The cluster's curve under each set that labels it, the chosen set's first. */
function drawFit(cluster) {
  const others = data.views.filter((x) => x !== view && x.clustering === view.clustering);
  const curves = [view, ...others].flatMap(({ clusters, colour, dashes, name }) =>
    clusters
      .filter(({ id, roc }) => id === cluster.id && roc)
      .map(({ labels, auc, roc: [x, y] }) => ({
        name: `AUC ${auc}, ${name}: ${shortened(labels.map(unsplit).join(", "), 60)}`,
        ...{ colour, dashes, x, y },
      })),
  );
  const chart = new Chart({
    title: `ROC of ${shortened(cluster.name, 38)}`,
    x: "Share of outsiders",
    y: "Share of members",
  });
  chart.draw([...curves, CHANCE]);
  fill(byId("roc"), chart.node);
  fill(byId("roc-legend"), chart.key());
}

function besideTheTypical({ labels, unfitting, worst }, partner) {
  if (partner) {
    return documentList(["Typical of ", clusterLink(partner.id)], partner.typical, partner.labels);
  }
  return unfitting?.length
    ? documentList("Members that the labels fit worst", unfitting, labels)
    : documentList("Least typical members", worst, labels);
}

/** A `partner` is a cluster that it might be merged with. */
function showCluster(id, partner) {
  const cluster = clusterOf(id);
  if (!cluster) return;
  const { labels, verdict, reason, rival, stability, halves } = cluster;
  clusterChooser.selectedIndex = view.clusters.indexOf(cluster);
  keepPlace({ set: data.views.length > 1 && view.name, cluster: id, beside: partner });
  fill(
    byId("about"),
    html("h3", {}, cluster.name, " ", verdict && badge(verdict, data.tones[verdict])),
    html(
      "p",
      {},
      `Documents: ${whole(cluster.size)}. `,
      verdict && `${reason[0].toUpperCase()}${reason.slice(1)}. `,
      halves.length > 0 && "It looks mixed, and divides best into the two parts below. ",
      stability !== null &&
        `Its best match in the other runs overlaps it by ${Math.round(100 * stability)}% on average.`,
    ),
    rival && html("p", { class: "on-screen" }, "Compare with ", clusterLink(rival)),
    cluster.absent && html("p", { class: "hint" }, `Never found in the texts: ${cluster.absent}.`),
  );
  const half = ({ share, words, typical }) => {
    const heading = `${share}: ${words.map(unsplit).join(", ")}`;
    return html("div", {}, documentList(heading, typical, words));
  };
  fill(byId("halves"), halves.map(half));
  fill(byId("typical"), documentList("Typical members", cluster.typical, labels));
  fill(byId("members"), besideTheTypical(cluster, clusterOf(partner)));
  byId("fit").hidden = !cluster.roc?.[0].length;
  if (byId("fit").hidden) return;
  const outsiders = documentList("Outsiders that they fit best", cluster.outsiders, labels, true);
  fill(byId("outsiders"), outsiders);
  drawFit(cluster);
}
