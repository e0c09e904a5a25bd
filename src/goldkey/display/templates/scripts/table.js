// The table component: search, filter, sort, copy, save and print.

const ROWS_AT_FIRST = 10;
const ROWS_NEVER_FOLDED = 20;
const ROWS_ADDED = 500;
const [BRIEF_LETTERS, MOST_LETTERS] = [50, 300];
const tables = new Map();

class Table {
  /**
   * Draws a table in the element with this id. `content` is a `PageTable` of display/page.py.
   * `links` has a function for each column that can be clicked, which is given the row's key.
   * It also serves the columns to its right. A script may add `isSearchedAlways`,
   * and the id of the section that a row `opens`, if that is not the detail.
   */
  constructor(id, content, links = {}) {
    Object.assign(this, { tones: {}, rows_on_paper: 2000, ...content, links });
    this.node = byId(id);
    this.sample = this.rows.slice(0, 200);
    this.isNumberColumn = this.header.map((_, column) =>
      this.rows.some((row) => isNumber(row[column])),
    );
    const wordColumns = this.isNumberColumn.filter((isOfNumbers) => !isOfNumbers).length;
    this.node.classList.toggle("few-columns", this.header.length + wordColumns <= 5);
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
    this.offer = button("", () => this.searchFullTable().focus(), { class: "link offer" });
    const note = this.note && html("p", { class: "hint" }, this.note);
    const cut = this.cut && html("p", { class: "hint cut" }, this.cut);
    fill(this.node, this.searchBar(), this.frame, this.footer(), note || null, cut || null);
    if (this.keys) onArrows(this.frame, (across, down) => this.moveFocus(across, down));
    tables.set(id, this);
    this.draw();
  }

  searchBar() {
    const searchable = (this.fullTable() ?? this).rows.length;
    if (Math.max(this.rows.length, searchable) <= ROWS_AT_FIRST && !this.isSearchedAlways)
      return null;
    this.box = html("input", {
      type: "search",
      placeholder: "Search",
      "aria-label": `Search: ${this.name}`,
      autocomplete: "off",
      oninput: () => this.search(this.box.value),
      onkeydown: ({ key }) => key === "Enter" && this.openFirstHit(),
    });
    this.filters = this.filterButtons();
    return html("div", { class: "actions search" }, this.box, this.filters);
  }

  search(text) {
    if (this.box) this.box.value = text;
    this.choice.search(text);
    this.draw();
  }

  /** The table of all rows, if this one holds only some. */
  fullTable() {
    return tables.get(this.part_of);
  }

  hitsInFullTable() {
    const [full, { words, matching }] = [this.fullTable(), this.choice];
    if (!full || !words.length || matching.length) return 0;
    return full.choice.order.filter((row) => full.choice.has(row, words)).length;
  }

  searchFullTable() {
    const full = this.fullTable();
    full.filters?.[0].click();
    full.search(this.box.value);
    return full;
  }

  openFirstHit() {
    const table = this.hitsInFullTable() ? this.searchFullTable() : this;
    const [first] = table.choice.matching;
    if (first === undefined) return;
    if (table.keys) table.open(first);
    else table.focus();
  }

  filterButtons() {
    if (this.filter == null) return null;
    const counts = new Map([[null, this.rows.length]]);
    for (const row of this.rows)
      counts.set(row[this.filter], (counts.get(row[this.filter]) ?? 0) + 1);
    if (counts.size <= 2) return null; // With one kind there is nothing to choose.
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
      actions(this.more, this.offer),
      actions(button("Copy", copy), button("Save CSV", save)),
    );
  }

  savedRows() {
    const rows = this.choice.matching.map((row) => this.rows[row].map(savedText));
    // A file must not pass for the whole table if it is not.
    return [this.header, ...rows, ...(this.cut ? [[`# ${this.cut}`]] : [])];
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
    const limit = onPaper ? Math.max(this.limit, this.rows_on_paper) : this.limit;
    const shown = this.choice.matching.slice(0, limit);
    const parts = onPaper ? columnsOnPaper(this.header, this.sample) : [range(this.header.length)];
    fill(
      this.frame,
      parts.map((columns) => this.element(shown, columns, onPaper)),
    );
    this.frame.classList.toggle("tall", shown.length > ROWS_NEVER_FOLDED);
    // The rows are one stop for Tab; the arrow keys move among them.
    const entry = this.frame.querySelector("[aria-current]") ?? this.frame;
    entry.querySelector("td button")?.setAttribute("tabindex", 0);
    const rest = this.choice.matching.length - shown.length;
    this.more.hidden = !rest;
    this.more.textContent =
      rest > ROWS_ADDED
        ? `Show ${ROWS_ADDED} more`
        : `Show all ${whole(this.choice.matching.length)}`;
    const hits = this.hitsInFullTable();
    this.offer.hidden = !hits;
    this.offer.textContent = hits ? `Show the ${whole(hits)} in “${this.fullTable().name}”` : "";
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
        this.keys && (({ target }) => this.open(row, this.linkAt(target.closest("td"))));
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
    const letters = this.brief?.includes(column) ? BRIEF_LETTERS : MOST_LETTERS;
    const text = shortened(cellText(cell), letters);
    let content = this.badges?.includes(column)
      ? badge(text, this.tones[text] ?? "neutral")
      : cellContent(cell, letters);
    if (this.links[column] && !isEmpty(cell))
      content = button(content, null, { class: "link", tabindex: -1 });
    const kind = this.isNumberColumn[column] ? "number" : widthClass(text);
    const node = html("td", { class: kind, "data-heading": this.header[column] }, content);
    node.classList.toggle("empty", isEmpty(cell));
    return node;
  }

  /** The link that serves a cell: its own, or the nearest to its left. */
  linkAt(cell) {
    return Object.keys(this.links).findLast((column) => column <= cell.cellIndex);
  }

  open(row, column = Object.keys(this.links)[0]) {
    this.link = this.links[column];
    openDetail(() => this.choose(row), this, this.opens);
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
