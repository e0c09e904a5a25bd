const canvas = byId("map");
const picture = new OffscreenCanvas(canvas.width, canvas.height);
const NAMED_UP_TO = 40;
let set, frame, row, column;

const figure = (value) => (value == null ? "–" : Number.isInteger(value) ? `${value}` : value.toFixed(3));
const placesOf = (order) => order.reduce((places, index, place) => ((places[index] = place), places), []);

function cellsOf(cluster) {
  let at = 0;
  return new Map(cluster.steps.map((step, number) => [(at += step), cluster.cells[number]]));
}

function showSet(number) {
  set = data.sets[number];
  document.querySelectorAll(".verdict").forEach((verdict, own) => (verdict.hidden = own !== number));
  byId("kept").textContent = set.kept ? `To keep the page small, it holds each row's ${set.kept} best cells.` : "";
  fill(byId("cluster"), set.clusters.map(({ cluster }) => html("option", {}, cluster)));
  fill(byId("pairs"), set.clusters.map(pairRow));
  paint();
  choose(set.rows[0], set.columns[0]);
}

function pairRow(pair, number) {
  const button = html("button", {}, pair.cluster);
  button.addEventListener("click", () => {
    choose(number, pair.column ?? column);
    canvas.focus();
  });
  const words = (content) => html("td", { class: "words" }, content);
  const figures = [pair.score, pair.rank, pair.margin].map((value) => html("td", {}, figure(value)));
  return html("tr", {}, words(button), words(pair.topic ?? "(unmatched)"), ...figures, words(pair.runner_up ?? "–"));
}

function paint() {
  const pen = picture.getContext("2d");
  const isNamed = Math.max(set.rows.length, set.columns.length) <= NAMED_UP_TO;
  const [left, top] = isNamed ? [130, 240] : [4, 4];
  const [width, height] = [(1196 - left) / set.columns.length, (1196 - top) / set.rows.length];
  frame = { left, top, width, height, x: placesOf(set.columns), y: placesOf(set.rows) };
  const cells = set.clusters.flatMap((cluster, r) => [...cellsOf(cluster)].map(([c, value]) => [r, c, value]));
  const most = cells.reduce((high, cell) => Math.max(high, cell[2]), 0);
  pen.reset();
  pen.fillStyle = "#f7fbff";
  pen.fillRect(left, top, 1196 - left, 1196 - top);
  pen.font = "24px system-ui, sans-serif";
  pen.textBaseline = "middle";
  pen.textAlign = "center";
  // In shades, darkest last, so that a match shows where cells share a pixel.
  const shades = Array.from({ length: 65 }, () => []);
  for (const cell of cells) shades[Math.round(64 * Math.sqrt(cell[2] / most)) || 0].push(cell);
  shades.forEach((members, shade) => {
    pen.fillStyle = `rgb(${247 - shade * 3.7} ${251 - shade * 3.1} ${255 - shade * 2.3})`;
    for (const [r, c] of members) pen.fillRect(...box(r, c));
    pen.fillStyle = shade > 36 ? "#fff" : "#000";
    for (const [r, c, value] of width > 80 && height > 30 ? members : []) {
      pen.fillText(figure(value), box(r, c)[0] + width / 2, box(r, c)[1] + height / 2);
    }
  });
  pen.strokeStyle = "#d55e00";
  pen.lineWidth = clamp(Math.min(width, height) / 8, 0.4, 5);
  set.clusters.forEach((pair, r) => pair.column != null && pen.strokeRect(...box(r, pair.column)));
  if (isNamed) paintNames(pen);
}

function paintNames(pen) {
  const cut = (name, most) => (name.length > most ? `${name.slice(0, most - 1)}…` : name);
  const { left, top, width, height, x, y } = frame;
  pen.fillStyle = "#1b1f24";
  pen.textAlign = "right";
  set.clusters.forEach(({ cluster }, r) => pen.fillText(cut(cluster, 10), left - 10, top + (y[r] + 0.5) * height, left - 12));
  pen.textAlign = "left";
  pen.rotate(-Math.PI / 2);
  data.topics.forEach(({ name }, c) => pen.fillText(cut(name, 18), 10 - top, left + (x[c] + 0.5) * width, top - 12));
}

function box(r, c) {
  const { left, top, width, height, x, y } = frame;
  return [left + x[c] * width, top + y[r] * height, Math.max(width, 1), Math.max(height, 1)];
}

function choose(r, c) {
  [row, column] = [r, c];
  const [cluster, topic] = [set.clusters[r], data.topics[c]];
  const pen = canvas.getContext("2d");
  pen.reset();
  pen.drawImage(picture, 0, 0);
  const [x, y, width, height] = box(r, c);
  for (const [colour, thickness] of [["#fff", 9], ["#000", 4]]) {
    [pen.strokeStyle, pen.lineWidth] = [colour, thickness];
    pen.strokeRect(x - 6, y - 6, width + 12, height + 12);
  }
  [byId("cluster").selectedIndex, byId("topic").selectedIndex] = [r, c];
  const score = cellsOf(cluster).get(c);
  const value = score === undefined && cluster.cells.length >= (set.kept ?? Infinity) ? "not among the row's best" : figure(score ?? 0);
  const role = cluster.column === c ? "This is its mapped topic." : `It is mapped to ${cluster.topic ?? "no topic"}.`;
  byId("cell").textContent = `Cluster ${cluster.cluster} against ${topic.name}: ${value}. ${role}`;
  showEvidence(cluster, topic);
}

function showEvidence(cluster, topic) {
  const terms = new Set(cluster.labels.flatMap(([, ids]) => ids));
  const pairs = new Set(cluster.labels.flatMap(([, ids]) => ids.slice(1).map((id, at) => `${ids[at]} ${id}`)));
  const signs = Array.from(topic.text);
  const marks = [];
  const found = new Set();
  for (let at = 0, end = 0; at < topic.spans.length; at += 4) {
    const [gap, length, term, follows] = topic.spans.slice(at, at + 4);
    const start = end + gap;
    end = start + length;
    if (!terms.has(term)) continue;
    found.add(term);
    if (follows && pairs.has(`${topic.spans[at - 2]} ${term}`)) Object.assign(marks.at(-1), { end, kind: "phrase" });
    else marks.push({ start, end, kind: "word" });
  }
  const piece = (start, end) => signs.slice(start, end).join("");
  const marked = marks.flatMap((mark, number) => [
    piece(marks[number - 1]?.end ?? 0, mark.start),
    html("mark", { class: mark.kind }, piece(mark.start, mark.end)),
  ]);
  fill(byId("text"), [...marked, piece(marks.at(-1)?.end ?? 0)]);
  const labels = cluster.labels.map(([label, ids, isUnique]) =>
    html("li", { class: isUnique ? "unique" : "" }, ids.some((id) => found.has(id)) ? html("mark", {}, label) : label),
  );
  fill(byId("labels"), cluster.hidden ? [...labels, html("li", {}, `and ${whole(cluster.hidden)} more`)] : labels);
  const part = signs.length < topic.length ? `The first ${whole(signs.length)} of ${whole(topic.length)} characters; all were scored. ` : "";
  byId("origin").textContent = part + (topic.origin ? `From ${topic.origin}` : "");
}

function chooseAt(x, y) {
  choose(set.rows[clamp(y, 0, set.rows.length - 1)], set.columns[clamp(x, 0, set.columns.length - 1)]);
}

canvas.addEventListener("click", ({ offsetX, offsetY }) => {
  const scale = canvas.width / canvas.clientWidth;
  chooseAt(Math.floor((offsetX * scale - frame.left) / frame.width), Math.floor((offsetY * scale - frame.top) / frame.height));
});
onArrows(canvas, (across, down) => chooseAt(frame.x[column] + across, frame.y[row] + down));
byId("cluster").addEventListener("change", ({ target }) => choose(target.selectedIndex, set.clusters[target.selectedIndex].column ?? column));
byId("topic").addEventListener("change", ({ target }) => choose(row, target.selectedIndex));
byId("set").addEventListener("change", ({ target }) => showSet(target.selectedIndex));
fill(byId("topic"), data.topics.map(({ name }) => html("option", {}, name)));
showSet(0);
