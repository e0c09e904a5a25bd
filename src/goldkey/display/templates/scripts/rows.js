// Which of a table's rows are shown, and in what order. A row is named by its place in the data.

const folded = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
const searchWords = (text) => folded(text).split(/\s+/).filter(Boolean);

class RowChoice {
  /** `filter` is the column whose value `keepKind` compares. */
  constructor(rows, isNumberColumn, filter) {
    Object.assign(this, { rows, isNumberColumn, filter, words: [], texts: [] });
    this.order = this.matching = range(rows.length);
  }

  /** Keeps the rows that have every word, whatever its case and accents. */
  search(text) {
    this.words = searchWords(text);
    this.update();
  }

  /** Figures are not searched. A name is, even if it looks like one. */
  textOf(row) {
    const words = () => this.rows[row].filter((cell) => !isNumber(cell)).map(cellText);
    return (this.texts[row] ??= folded(`\n${words().join("\n")}\n`));
  }

  has(row, words) {
    return words.every((word) => this.textOf(row).includes(word));
  }

  /** Null keeps every kind. */
  keepKind(kind) {
    this.kind = kind;
    this.update();
  }

  /** A second call turns the order round. Empty cells come last either way. */
  sort(column) {
    this.direction = this.sortedBy === column ? -this.direction : 1;
    this.sortedBy = column;
    const [keyOf, compare] = this.isNumberColumn[column]
      ? [cellNumber, (a, b) => (a > b) - (a < b)]
      : [cellText, new Intl.Collator("en", { numeric: true }).compare];
    const [empty, filled] = parted(range(this.rows.length), (row) =>
      isEmpty(this.rows[row][column]),
    );
    const keyed = filled.map((row) => [keyOf(this.rows[row][column]), row]);
    keyed.sort(([a], [b]) => this.direction * compare(a, b));
    this.order = [...keyed.map(([, row]) => row), ...empty];
    this.update();
  }

  update() {
    const isOfKind = (row) => this.kind == null || this.rows[row][this.filter] === this.kind;
    this.matching = this.order.filter((row) => isOfKind(row) && this.has(row, this.words));
    if (this.words.length && this.sortedBy === undefined) {
      // A whole cell, or the id before a cluster's name. The further left, the more it is the row's own.
      const wanted = this.words.join(" ");
      const isExact = (text) => text === wanted || text.startsWith(`${wanted}: `);
      const exactAt = (row) => this.textOf(row).split("\n").findIndex(isExact);
      const [exact, others] = parted(this.matching, (row) => exactAt(row) >= 0);
      this.matching = [...exact.sort((a, b) => exactAt(a) - exactAt(b)), ...others];
    }
  }

  /** How many rows are on show, of how many. */
  count(shown) {
    const [matching, all] = [this.matching.length, this.rows.length];
    if (!matching) return all ? "No row matches." : "None.";
    const which =
      matching < all ? `${whole(matching)} matching, of ${whole(all)} rows` : `${whole(all)} rows`;
    return shown < matching ? `The first ${whole(shown)} of ${which}` : which;
  }
}

const parted = (values, isFirst) => [
  values.filter(isFirst),
  values.filter((value) => !isFirst(value)),
];
