// The table component: search, filter, sort, copy, save and print.

const ROWS_AT_FIRST = 10;
const ROWS_NEVER_FOLDED = 20;
const ROWS_ADDED = 500;
const BRIEF_LETTERS = 50;
const tables = new Map();

class Table {
  /**
   * Draws a table in the element with this id. `content` is a `Table` of display/page.py.
   * `links` has a function for each column that can be clicked, which is given the row's key.
   * The first of them also serves the row as a whole. A script may add `rowsOnPaper` and
   * `isSearchedAlways` to the content.
   */
  constructor(id, content, links = {}) {
    Object.assign(this, { tones: {}, rowsOnPaper: 2000, ...content, links });
    this.node = byId(id);
    this.sample = this.rows.slice(0, 200);
    this.isNumberColumn = this.header.map(
      (_, column) =>
        column > 0 && this.sample.every((row) => isEmpty(row[column]) || isNumber(row[column])),
    );
    this.node.classList.toggle("few-columns", this.header.length <= 3);
    const wordColumns = this.isNumberColumn.filter((isOfNumbers) => !isOfNumbers).length;
    const hasRichCells = this.sample.flat().some((cell) => cell?.show);
    this.node.classList.toggle("wordy", wordColumns > 2 || hasRichCells);
    this.choice = new RowChoice(this.rows, this.isNumberColumn, this.filter);
    this.limit = this.rows.length > ROWS_NEVER_FOLDED ? ROWS_AT_FIRST : ROWS_NEVER_FOLDED;
    this.frame = html("div", {
      class: "frame",
      role: "group",
      "aria-label": this.name,
      tabindex: 0,
    });
    this.status = html("span", { class: "hint", role: "status" });
    this.more = button("", () => this.showUpTo(this.limit + ROWS_ADDED));
    const cut = this.cut && html("p", { class: "hint cut" }, this.cut);
    fill(this.node, this.searchBar(), this.frame, this.footer(), cut);
    if (this.keys) onArrows(this.frame, (across, down) => this.moveFocus(across, down));
    tables.set(id, this);
    this.draw();
  }

  searchBar() {
    if (this.rows.length <= ROWS_AT_FIRST && !this.isSearchedAlways) return null;
    const oninput = ({ target }) => {
      this.choice.search(target.value);
      this.draw();
    };
    const label = `Search: ${this.name}`;
    const box = html("input", {
      type: "search",
      placeholder: "Search",
      "aria-label": label,
      autocomplete: "off",
      oninput,
    });
    return html("div", { class: "actions search" }, box, this.filterButtons());
  }

  filterButtons() {
    if (this.filter == null) return null;
    const counts = new Map([[null, this.rows.length]]);
    for (const row of this.rows)
      counts.set(row[this.filter], (counts.get(row[this.filter]) ?? 0) + 1);
    const buttons = [...counts].map(([kind, count]) => {
      const press = ({ target }) => {
        for (const other of buttons) other.setAttribute("aria-pressed", other === target);
        this.choice.keepKind(kind);
        this.draw();
      };
      return button(`${kind ?? "all"} (${whole(count)})`, press, {
        "aria-pressed": `${kind === null}`,
      });
    });
    return buttons;
  }

  footer() {
    const copy = () => {
      const isCopied = copyText(delimited(this.savedRows(), "\t"));
      this.status.textContent = isCopied
        ? "Copied, for a spreadsheet."
        : "The browser did not allow copying.";
    };
    // The byte-order mark tells Excel that the file is UTF-8.
    const save = () => saveFile(this.name, "csv", `\ufeff${delimited(this.savedRows(), ",")}`);
    const actions = (...buttons) => html("span", { class: "actions" }, buttons);
    return html(
      "div",
      { class: "toolbar" },
      this.status,
      actions(this.more),
      actions(button("Copy", copy), button("Save CSV", save)),
    );
  }

  savedRows() {
    const saved = (row) =>
      this.rows[row].map((cell, column) => savedText(cell, this.isNumberColumn[column]));
    return [this.header, ...this.choice.matching.map(saved)];
  }

  sort(column) {
    this.choice.sort(column);
    this.draw();
    this.frame.querySelectorAll("th button")[column].focus();
  }

  showUpTo(limit) {
    this.limit = limit;
    this.draw();
    if (this.more.hidden) this.frame.focus({ preventScroll: true });
  }

  draw(onPaper = false) {
    const limit = onPaper ? Math.max(this.limit, this.rowsOnPaper) : this.limit;
    const shown = this.choice.matching.slice(0, limit);
    const parts = onPaper ? columnsOnPaper(this.header, this.sample) : [range(this.header.length)];
    fill(
      this.frame,
      parts.map((columns) => this.element(shown, columns, onPaper)),
    );
    // The rows are one stop for Tab; the arrow keys move among them.
    const entry = this.frame.querySelector("[aria-current]") ?? this.frame;
    entry.querySelector("td button")?.setAttribute("tabindex", 0);
    const rest = this.choice.matching.length - shown.length;
    this.more.hidden = !rest;
    this.more.textContent =
      rest > ROWS_ADDED
        ? `Show ${ROWS_ADDED} more`
        : `Show all ${whole(this.choice.matching.length)}`;
    const isPlainlyWhole = shown.length === this.rows.length && shown.length <= ROWS_AT_FIRST;
    this.status.textContent = shown.length && isPlainlyWhole ? "" : this.choice.count(shown.length);
  }

  element(rows, columns, onPaper) {
    const heading = (column) => {
      const order =
        this.choice.sortedBy === column && (this.choice.direction > 0 ? "ascending" : "descending");
      // A browser repeats the headings on each sheet, but not their buttons.
      const text = this.header[column];
      const sorter = onPaper ? text : button(text, () => this.sort(column), { class: "link" });
      return html(
        "th",
        { scope: "col", "aria-sort": order, class: this.isNumberColumn[column] && "number" },
        sorter,
      );
    };
    const line = (row) => {
      const onclick =
        this.keys && (({ target }) => this.open(row, target.closest("button")?.dataset.column));
      const attributes = {
        class: onclick && "opens",
        "aria-current": row === this.current && "true",
        onclick,
      };
      return html(
        "tr",
        attributes,
        columns.map((column) => this.cell(this.rows[row][column], column)),
      );
    };
    return html(
      "table",
      {},
      html("thead", {}, html("tr", {}, columns.map(heading))),
      html("tbody", {}, rows.map(line)),
    );
  }

  cell(cell, column) {
    if (this.brief?.includes(column) && cell) cell = shortened(cell, BRIEF_LETTERS);
    const text = cellText(cell);
    let content = this.badges?.includes(column)
      ? badge(text, this.tones[text] ?? "neutral")
      : cellContent(cell);
    if (this.links[column] && !isEmpty(cell))
      content = button(content, null, { class: "link", tabindex: -1, "data-column": column });
    const kind = this.isNumberColumn[column] ? "number" : widthClass(text);
    const node = html("td", { class: kind, "data-heading": this.header[column] }, content);
    node.classList.toggle("empty", isEmpty(cell));
    return node;
  }

  open(row, column = Object.keys(this.links)[0]) {
    this.link = this.links[column];
    this.choose(row);
    openDetail(this);
  }

  choose(row) {
    this.current = row;
    this.limit = Math.max(this.limit, this.choice.matching.indexOf(row) + 1);
    this.draw();
    this.link(this.keys[row]);
  }

  neighbour(rows) {
    return this.choice.matching[this.choice.matching.indexOf(this.current) + rows];
  }

  canStep(rows) {
    return this.neighbour(rows) !== undefined;
  }

  step(rows) {
    if (this.canStep(rows)) this.choose(this.neighbour(rows));
  }

  focus() {
    (this.frame.querySelector("td [tabindex='0']") ?? this.frame).focus();
  }

  moveFocus(across, down) {
    const from = document.activeElement.closest("tbody tr");
    if (!from) return this.focus();
    const linksOf = (line) => [...line.querySelectorAll("button")];
    const place = linksOf(from).indexOf(document.activeElement) + across;
    const row = clamp(from.sectionRowIndex + down, 0, this.choice.matching.length - 1);
    if (row >= this.limit) this.showUpTo(row + 1);
    const links = linksOf(this.frame.querySelector("tbody").rows[row]);
    for (const link of this.frame.querySelectorAll("td [tabindex='0']")) link.tabIndex = -1;
    withAttributes(links[clamp(place, 0, links.length - 1)], { tabindex: 0 }).focus();
  }
}

addEventListener("beforeprint", () => tables.forEach((table) => table.draw(true)));
addEventListener("afterprint", () => tables.forEach((table) => table.draw()));
