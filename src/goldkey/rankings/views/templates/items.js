// The items: each ranking's mistakes, the table to look any up in, and one item or group in full.

const { names, truth, groups, groupColumn, lists, contexts, contextNote } = data.items;
const GOLD_TONES = { right: "good", wrong: "bad" };
const ROWS_ON_PAPER = 30;
const listNames = lists.map((list) => list.name);
const listChooser = chooser("ranking", "Ranking", listNames, showMistakes);
let shownList;

const goldOf = (item) => (truth[item] ? "right" : "wrong");
const rankOf = (list, item) => list.ranks[item] || figureCell("unlisted");
const scoreOf = (list, item) => figureCell(list.scores[item] ?? null);
/** A plain list has none, and a column of ranks only repeats them. */
const hasScores = (list) =>
  (list.hasScores ??= list.scores.some(
    (score, item) => score !== null && score !== String(list.ranks[item]),
  ));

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
    rows_on_paper: ROWS_ON_PAPER,
  };
}

/** Some items, with their gold and their rank in every list. */
function rankTable(name, items) {
  const isAlone = lists.length === 1;
  const columns = [
    ["Gold", goldOf],
    ...lists.map((list) => [isAlone ? "Rank" : list.name, (item) => rankOf(list, item)]),
    isAlone && hasScores(lists[0]) && ["Score", (item) => scoreOf(lists[0], item)],
  ];
  const gold = groups ? 2 : 1;
  const { cut } = data.items;
  return { name, cut, ...itemTable(items, columns), filter: gold, badges: [gold], tones: GOLD_TONES };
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

const keepList = (place) => keepPlace({ ranking: lists.length > 1 && shownList.name, ...place });

function showItem(item) {
  keepList({ group: groups?.[item], item: names[item] });
  fill(byId("detail-heading"), "One item");
  fill(
    byId("item"),
    html("b", {}, names[item]),
    groups && ` in ${groups[item]}`,
    " ",
    badge(`${goldOf(item)}, by the gold`, GOLD_TONES[goldOf(item)]),
  );
  fill(byId("item-lines"), contexts?.[item]?.map(contextLine));
  const width = lists.some(hasScores) ? 3 : 2;
  const row = (list) => [list.name, rankOf(list, item), scoreOf(list, item)].slice(0, width);
  new Table("item-ranks", {
    name: `Ranks of ${names[item]}`,
    header: ["Ranking", "Rank", "Score"].slice(0, width),
    rows: lists.map(row),
  });
}

/** A group's items, in the order of one ranking. */
function showGroup([group, ranking = shownList.name]) {
  const { ranks } = lists[listNames.indexOf(ranking)];
  const items = range(names.length).filter((item) => groups[item] === group);
  items.sort((a, b) => (ranks[a] || names.length + 1) - (ranks[b] || names.length + 1));
  keepPlace({ ranking, group });
  fill(byId("detail-heading"), "One group");
  fill(byId("item"), html("b", {}, group), `, in the order of ${ranking}`);
  fill(byId("item-lines"));
  new Table("item-ranks", { ...rankTable(`Items of ${group}`, items), keys: null });
}

function showMistakes(number) {
  if (shownList === lists[number]) return;
  const list = (shownList = lists[number]);
  listChooser.selectedIndex = number;
  keepList({});
  const table = (id, name, { items, cut }, hasContext, note) => {
    const columns = [
      ["Rank", (item) => rankOf(list, item)],
      hasScores(list) && ["Score", (item) => scoreOf(list, item)],
      hasContext && ["In context", contextCell],
    ];
    const content = { name, cut, note, part_of: "items", ...itemTable(items, columns) };
    new Table(id, content, { 0: showItem });
    fill(byId(`${id}-heading`), name);
  };
  const { name, falsePositives, lowestPositives } = list;
  const highest = `Wrong items that ${name} ranks highest`;
  table("false-positives", highest, falsePositives, contexts, contextNote);
  table("lowest-positives", `Right items that ${name} ranks lowest`, lowestPositives);
}

// Lines of context need the page's whole width.
byId("mistakes").classList.toggle("columns", !contexts);
const allItems = { ...rankTable("Items", range(names.length)), isSearchedAlways: true };
new Table("items", allItems, { 0: showItem });
if (data.groups) new Table("groups", data.groups, { 0: showGroup });
followAddress(({ ranking, group, item }) => {
  const isNew = !shownList;
  if (isNew || listNames.includes(ranking)) showMistakes(Math.max(listNames.indexOf(ranking), 0));
  const found = names.findIndex((name, at) => name === item && groups?.[at] === group);
  const isGroup = item === undefined && groups?.includes(group);
  if (isGroup) showGroup([group]);
  else if (found >= 0 || isNew) showItem(found >= 0 ? found : (shownList.falsePositives.items[0] ?? 0));
  return isGroup || found >= 0;
});
