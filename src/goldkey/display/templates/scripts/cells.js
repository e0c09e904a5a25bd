// A table's cells: how they are read, shown and saved.
// A cell is text, a number, null, or `{ text, show }`, where `show()` makes what stands for the text.

const LETTERS_ACROSS_PAPER = 105;
const NOTHING = "–";
// Also "<0.001", "52%", "5 of 20", "0.61 at 3.2 (top 9)", "0.61 (top 9)", "0.74 *", and an interval.
const NUMBER =
  /^[<[]?([+-]?(\d[\d,]*(\.\d+)?(e[+-]?\d+)?|inf))(?=$|[%\]–]| +(of|at|\(top) \d| *[*†]? *$)/;
const INTERVAL = /^([01]\.\d+)–([01]\.\d+)$/;

const isEmpty = (cell) => cell == null || cell === NOTHING || cell === "";
const cellText = (cell) =>
  typeof cell === "number" ? whole(cell) : (cell?.text ?? cell ?? NOTHING);
const isNumber = (cell) => typeof cell === "number" || NUMBER.test(cellText(cell));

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
  const texts = cells
    .map(cellText)
    .map((text) => (widthClass(text) === "long" ? text.slice(0, 12) : text));
  return (
    2 +
    Math.max(
      ...texts
        .flatMap((text) => (isNumber(text) ? text : text.split(" ")))
        .map((word) => word.length),
    )
  );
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

/** Paper cannot scroll, so a wide table is printed in parts that each repeat the first column. */
function columnsOnPaper(header, rows) {
  const letters = header.map((heading, column) =>
    lettersNeeded([heading, ...rows.map((row) => row[column])]),
  );
  const parts = [[0]];
  for (const column of range(header.length).slice(1)) {
    const used = parts.at(-1).reduce((sum, other) => sum + letters[other], 0);
    if (parts.at(-1).length > 1 && used + letters[column] > LETTERS_ACROSS_PAPER) parts.push([0]);
    parts.at(-1).push(column);
  }
  return parts;
}
