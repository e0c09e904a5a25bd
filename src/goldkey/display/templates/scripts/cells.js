// A table's cells: how they are read, shown and saved. They follow `Cell` in display/table.py:
// text, a count, null, or a figure. A script may also give `{ text, show }`, where `show()` makes
// what stands for the text.

const LETTERS_ACROSS_PAPER = 105;
const NOTHING = "–";
const LEADING_NUMBER = /[+-]?(\d[\d,]*(\.\d+)?(e[+-]?\d+)?|inf)/;
const INTERVAL = /^([01]\.\d+)–([01]\.\d+)$/;

/** It sorts by `value`, or else by the number that its text starts with. */
const figureCell = (text, value = null) => (text === null ? null : { text, value });

const isEmpty = (cell) => cell == null || cellText(cell) === NOTHING || cell === "";
const isNumber = (cell) => typeof cell === "number" || cell?.value !== undefined;
const cellText = (cell) =>
  typeof cell === "number" ? whole(cell) : (cell?.text ?? cell ?? NOTHING);

function cellNumber(cell) {
  if (typeof cell === "number") return cell;
  const digits = cellText(cell).match(LEADING_NUMBER)?.[0].replaceAll(",", "");
  return cell.value ?? Number(digits?.replace("inf", "Infinity") ?? Infinity);
}

/** The class that keeps a column of words from being squeezed. */
function widthClass(text) {
  if (text.length > 30) return "long";
  return text.length > 14 ? "phrase" : "word";
}

/** The narrowest that a column can be: its longest word or number, and a gap. */
function lettersNeeded(cells) {
  const unbroken = (cell) => {
    const text = cellText(cell);
    if (isNumber(cell)) return text;
    return (widthClass(text) === "long" ? text.slice(0, 12) : text).split(" ");
  };
  return 2 + Math.max(...cells.flatMap(unbroken).map((word) => word.length));
}

function cellContent(cell, mostLetters) {
  if (cell?.show) return cell.show();
  const text = shortened(cellText(cell), mostLetters);
  const [, low, high] = (isNumber(cell) && text.match(INTERVAL)) || [];
  if (!low) return text;
  const bar = html("span", { style: `margin-left: ${100 * low}%; width: ${100 * (high - low)}%` });
  return [text, html("span", { class: "interval" }, bar)];
}

/** As a spreadsheet should get it: numbers without their commas, and nothing for no value. */
function savedText(cell) {
  if (isEmpty(cell)) return "";
  return isNumber(cell) ? cellText(cell).replaceAll(/(?<=\d),(?=\d)/g, "") : cellText(cell);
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
