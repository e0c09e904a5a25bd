// Which of a table's rows are shown, and in what order. A row is named by its place in the data.

const folded = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();

class RowChoice {
  /** `filter` is the column whose value `keepKind` compares. */
  constructor(rows, isNumberColumn, filter) {
    Object.assign(this, { rows, isNumberColumn, filter, words: [] });
    this.order = this.matching = range(rows.length);
  }

  /** Keeps the rows that have every word, whatever its case and accents. */
  search(text) {
    // Whole numbers may be names, as a cluster's is; fractions are not.
    const isName = (cell, column) =>
      typeof cell !== "number" && !(this.isNumberColumn[column] && cellText(cell).includes("."));
    this.texts ??= this.rows.map((row) =>
      folded(`\n${row.filter(isName).map(cellText).join("\n")}\n`),
    );
    this.words = folded(text).split(/\s+/).filter(Boolean);
    this.update();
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
    const isFound = (row) => this.words.every((word) => this.texts[row].includes(word));
    this.matching = this.order.filter((row) => isOfKind(row) && isFound(row));
    if (this.words.length && this.sortedBy === undefined) {
      const isExact = (row) => this.texts[row].includes(`\n${this.words.join(" ")}\n`);
      this.matching = parted(this.matching, isExact).flat();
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
