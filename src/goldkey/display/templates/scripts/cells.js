// A table's cells: how they are shown, sorted, searched and saved.
// A cell is text, a number, null, or `{ text, show }`, where `show()` makes what stands for the text.

const NOTHING = "–";
const NUMBER = /^[<[]?([+-]?(\d[\d,]*(\.\d+)?(e[+-]?\d+)?|inf))(?=$|[%\]–]| +(of|at) \d| *[*†]? *$)/;
const INTERVAL = /^([01]\.\d+)–([01]\.\d+)$/;
const alphabetical = new Intl.Collator("en", { numeric: true }).compare;

const isEmpty = (cell) => cell == null || cell === NOTHING || cell === "";
const cellText = (cell) => (typeof cell === "number" ? whole(cell) : (cell?.text ?? cell ?? NOTHING));
const isNumber = (cell) => typeof cell === "number" || NUMBER.test(cellText(cell));
const folded = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();

function cellNumber(cell) {
  if (typeof cell === "number") return cell;
  return Number(cellText(cell).match(NUMBER)?.[1].replaceAll(",", "").replace("inf", "Infinity"));
}

/** The class that keeps a column of words from being squeezed. */
function widthClass(text) {
  if (text.length > 30) return "long";
  return text.length > 14 && "phrase";
}

/** The narrowest that a column can be: its longest word or number, and a gap. Long texts wrap anywhere. */
function lettersNeeded(cells) {
  const texts = cells.map(cellText).map((text) => (widthClass(text) === "long" ? text.slice(0, 12) : text));
  return 2 + Math.max(...texts.flatMap((text) => (isNumber(text) ? text : text.split(" "))).map((word) => word.length));
}

function cellContent(cell) {
  if (cell?.show) return cell.show();
  const [, low, high] = cellText(cell).match(INTERVAL) ?? [];
  if (!low) return cellText(cell);
  const bar = html("span", { style: `margin-left: ${100 * low}%; width: ${100 * (high - low)}%` });
  return [cell, html("span", { class: "interval" }, bar)];
}

/** As a spreadsheet should get it: numbers without their commas, and nothing for no value. */
function savedText(cell, isNumberColumn) {
  if (isEmpty(cell)) return "";
  return isNumberColumn ? cellText(cell).replaceAll(",", "") : cellText(cell);
}

/** Sorts the rows' numbers by their cells. Empty cells come last either way. */
function sortedBy(rows, cellOf, isNumberColumn, direction) {
  const keyOf = isNumberColumn ? cellNumber : cellText;
  const compare = isNumberColumn ? (a, b) => (a > b) - (a < b) : alphabetical;
  const keyed = rows.filter((row) => !isEmpty(cellOf(row))).map((row) => [keyOf(cellOf(row)), row]);
  keyed.sort(([a], [b]) => direction * compare(a, b));
  return [...keyed.map(([, row]) => row), ...rows.filter((row) => isEmpty(cellOf(row)))];
}
