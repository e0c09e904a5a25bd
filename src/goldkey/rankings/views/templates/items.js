// The items: each ranking's mistakes, the table to look any up in, and one item in full.

const { names, truth, groups, groupColumn, lists, contexts, contextError } = data.items;
const GOLD_TONES = { right: "good", wrong: "bad" };
const goldOf = (item) => (truth[item] ? "right" : "wrong");
const rankOf = (list, item) => list.ranks[item] || "unlisted";
/** A plain list's scores only repeat its ranks. */
const hasScores = (list) =>
  list.scores.some((score, item) => score !== null && score !== String(list.ranks[item]));

/** A row for each item: its name and group, then `columns`, each `[heading, cellOf]` or false. */
function itemTable(items, columns) {
  const all = [
    ["Item", (item) => names[item]],
    groups && [groupColumn, (item) => groups[item]],
    ...columns,
  ].filter(Boolean);
  return {
    header: all.map(([heading]) => heading),
    rows: items.map((item) => all.map(([, cellOf]) => cellOf(item))),
    keys: items,
  };
}

const contextLine = ([left, match, right]) =>
  html("div", { class: "context", dir: "auto" }, `${left} `, html("mark", {}, match), ` ${right}`);

function contextCell(item) {
  const lines = contexts[item];
  if (!lines?.length) return lines ? "not found in the corpus" : null;
  return {
    text: lines.map((line) => line.join(" ").trim()).join(" | "),
    show: () => lines.map(contextLine),
  };
}

function showItem(item) {
  fill(
    byId("item"),
    html("b", {}, names[item]),
    groups && ` in ${groups[item]}`,
    " ",
    badge(`${goldOf(item)}, by the gold`, GOLD_TONES[goldOf(item)]),
  );
  fill(byId("item-lines"), contexts?.[item]?.map(contextLine));
  const width = lists.some(hasScores) ? 3 : 2;
  const row = (list) => [list.name, list.ranks[item] || null, list.scores[item]].slice(0, width);
  new Table("item-ranks", {
    name: `Ranks of ${names[item]}`,
    header: ["Ranking", "Rank", "Score"].slice(0, width),
    rows: lists.map(row),
  });
}

function showMistakes(number) {
  const list = lists[number];
  const table = (id, name, items, hasContext, cut) => {
    const columns = [
      ["Rank", (item) => rankOf(list, item)],
      hasScores(list) && ["Score", (item) => list.scores[item]],
      hasContext && ["In context", contextCell],
    ];
    new Table(id, { name, cut, ...itemTable(items, columns) }, { 0: showItem });
    return name;
  };
  byId("false-heading").textContent = table(
    "false-positives",
    `Wrong items that ${list.name} ranks highest`,
    list.falsePositives,
    contexts,
    contextError,
  );
  byId("lowest-heading").textContent = table(
    "lowest-positives",
    `Right items that ${list.name} ranks lowest`,
    list.lowestPositives,
  );
}

function showAllItems() {
  const isAlone = lists.length === 1;
  const columns = [
    ["Gold", goldOf],
    ...lists.map((list) => [isAlone ? "Rank" : list.name, (item) => list.ranks[item] || null]),
    isAlone && hasScores(lists[0]) && ["Score", (item) => lists[0].scores[item]],
  ];
  const goldColumn = groups ? 2 : 1;
  const content = {
    name: "Items",
    ...itemTable(range(names.length), columns),
    filter: goldColumn,
    badges: [goldColumn],
    tones: GOLD_TONES,
    cut: data.items.cut,
    rowsOnPaper: 50,
    isSearchedAlways: true,
  };
  new Table("items", content, { 0: showItem });
}

// Lines of context need the page's whole width.
byId("mistakes").classList.toggle("columns", !contexts);
chooser(
  "ranking",
  "Ranking",
  lists.map((list) => list.name),
  showMistakes,
);
showMistakes(0);
showAllItems();
showItem(lists[0].falsePositives[0] ?? 0);
