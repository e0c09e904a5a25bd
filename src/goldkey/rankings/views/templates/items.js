// The items: each ranking's mistakes, the table to look any up in, and one item in full.

const { names, truth, groups, groupColumn, lists, contexts, contextError } = data.items;
const GOLD_TONES = { right: "good", wrong: "bad" };
const goldOf = (item) => (truth[item] ? "right" : "wrong");
const rankOf = (list, item) => list.ranks[item] || "unlisted";

/** The headings and cells that say which item a row is about. */
const itemHeader = groups ? ["Item", groupColumn] : ["Item"];
const itemCells = (item) => (groups ? [names[item], groups[item]] : [names[item]]);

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
  const rows = lists.map((list) => [list.name, list.ranks[item] || null, list.scores[item]]);
  new Table("item-ranks", {
    name: `Ranks of ${names[item]}`,
    header: ["Ranking", "Rank", "Score"],
    rows,
  });
}

function showMistakes(number) {
  const list = lists[number];
  const table = (id, name, items, hasContext, cut) => {
    const header = [...itemHeader, "Rank", "Score", ...(hasContext ? ["In context"] : [])];
    const row = (item) => [
      ...itemCells(item),
      rankOf(list, item),
      list.scores[item],
      ...(hasContext ? [contextCell(item)] : []),
    ];
    new Table(id, { name, header, rows: items.map(row), keys: items, cut }, { 0: showItem });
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
  const figures = (item) =>
    isAlone
      ? [lists[0].ranks[item] || null, lists[0].scores[item]]
      : lists.map((list) => list.ranks[item] || null);
  const keys = range(names.length);
  const content = {
    name: "Items",
    header: [
      ...itemHeader,
      "Gold",
      ...(isAlone ? ["Rank", "Score"] : lists.map((list) => list.name)),
    ],
    rows: keys.map((item) => [...itemCells(item), goldOf(item), ...figures(item)]),
    keys,
    filter: itemHeader.length,
    badges: [itemHeader.length],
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
