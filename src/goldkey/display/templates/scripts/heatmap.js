// The heat map component: a matrix with names, which can be zoomed.

const MAP = { shades: 12, closest: 16, axisName: 20, blue: "#2b83c9", outline: "#e8710a" };

/** A row of `sparse_row` in display/page.py, as a Map from column to value. */
function cellsOf({ steps, values }) {
  let column = 0;
  return new Map(steps.map((step, place) => [(column += step), values[place]]));
}

class HeatMap {
  /**
   * Takes a `title`, `rows`, the names of the `columns`, the two `axisNames` (across, down), and
   * what the `outlined` cells are.
   * Each of `rows` has a `name`, its `cells`, and the `column` to outline, or null.
   * `describe(row, column)` words a cell, `format(value)` a number; `onOpen(row, column)` is optional.
   */
  constructor(id, options) {
    Object.assign(this, options);
    this.sortAlongDiagonal();
    this.highest = this.rows.reduce(
      (most, row) => row.cells.values.reduce((a, b) => Math.max(a, b), most),
      0,
    );
    this.span = this.widest = Math.max(this.rows.length, this.columns.length);
    this.chosen = { x: 0, y: 0 };
    this.centre = { x: 0, y: 0 };
    this.holder = byId(id);
    this.build();
    this.listen();
    this.draw();
  }

  open() {
    if (this.onOpen)
      openDetail(() => this.onOpen(this.down[this.chosen.y], this.across[this.chosen.x]));
  }

  build() {
    this.node = drawing(`${this.title}. The arrow keys choose a cell`, true);
    this.readout = html("p", { class: "readout map", "aria-live": "polite" });
    this.zoomIn = button("Zoom in", () => this.zoom(1 / 4));
    this.zoomOut = button("Zoom out", () => this.zoom(4));
    const legend = [
      { name: `Stronger blue is higher, up to ${this.format(this.highest)}` },
      { name: this.outlined, colour: MAP.outline, dashes: [] },
    ];
    const actions = [
      this.widest > MAP.closest && [this.zoomIn, this.zoomOut],
      this.onOpen && button("Explain this cell", () => this.open()),
      saveButtons(this.node, () => legend),
    ];
    const key = html(
      "div",
      { class: "legend" },
      legend.map((entry) => html("span", {}, entry.colour && lineSample(entry), entry.name)),
    );
    fill(
      this.holder,
      html("figure", {}, html("div", { class: "actions" }, actions), this.readout, this.node, key),
    );
  }

  listen() {
    withAttributes(this.node, {
      onclick: (event) => this.choose(this.cellAt(event) ?? this.chosen),
      onpointermove: (event) => this.say(this.cellAt(event) ?? this.chosen),
      onpointerleave: () => this.say(this.chosen),
      ondblclick: () => (this.span > MAP.closest ? this.zoom(1 / 4) : this.open()),
      onkeydown: ({ key }) => key === "Enter" && this.open(),
    });
    onArrows(this.node, (across, down) =>
      this.choose({ x: this.chosen.x + across, y: this.chosen.y + down }),
    );
    new ResizeObserver(() =>
      requestAnimationFrame(() => this.width !== this.roomAcross() && this.draw()),
    ).observe(this.node);
  }

  /** `across` and `down` list the columns and rows as drawn; `placeOf` is the inverse of `across`. */
  sortAlongDiagonal() {
    const outlined = this.rows.map((row) => row.column).filter((column) => column != null);
    this.across = [...new Set([...outlined, ...this.columns.keys()])];
    this.placeOf = [];
    this.across.forEach((column, x) => (this.placeOf[column] = x));
    const place = (row) => this.placeOf[this.rows[row].column] ?? this.columns.length;
    this.down = range(this.rows.length).sort((a, b) => place(a) - place(b));
  }

  roomAcross() {
    return clamp(this.holder.clientWidth, 320, 900);
  }

  zoom(factor) {
    this.span = clamp(Math.round(this.span * factor), MAP.closest, this.widest);
    this.centre = this.chosen;
    this.draw();
  }

  choose({ x, y }) {
    this.chosen = { x: clamp(x, 0, this.columns.length - 1), y: clamp(y, 0, this.rows.length - 1) };
    if (this.x.holds(this.chosen.x) && this.y.holds(this.chosen.y)) return this.drawCursor();
    this.centre = this.chosen;
    this.draw();
  }

  say({ x, y }) {
    this.readout.textContent = this.describe(this.down[y], this.across[x]);
  }

  /** The cell under the pointer; in a tile of several cells, the highest. */
  cellAt(event) {
    const pointer = pointerIn(this.node, event);
    const cell = { x: this.x.placeAt(pointer.x), y: this.y.placeAt(pointer.y) };
    if (!this.x.holds(cell.x) || !this.y.holds(cell.y)) return null;
    return this.tiles[this.tileOf(cell.x, cell.y)] ?? cell;
  }

  tileOf(x, y) {
    return this.y.tile(y) * MOST_TILES + this.x.tile(x);
  }

  /** The highest cell of each tile, so that no match vanishes where cells outnumber tiles. */
  visibleTiles() {
    const tiles = Array(MOST_TILES ** 2);
    const tileAcross = this.placeOf.map((x) => (this.x.holds(x) ? this.x.tile(x) : -1));
    for (const y of this.y.places()) {
      const { steps, values } = this.rows[this.down[y]].cells;
      const first = this.tileOf(this.x.first, y);
      for (let place = 0, column = 0; place < steps.length; place++) {
        column += steps[place];
        const tile = first + tileAcross[column];
        if (tile >= first && values[place] > (tiles[tile]?.value ?? 0))
          tiles[tile] = { x: this.placeOf[column], y, value: values[place] };
      }
    }
    return tiles;
  }

  draw() {
    this.width = this.roomAcross();
    const margin = (names, most) =>
      14 + 7 * names.reduce((longest, name) => clamp(textWidth(name), longest, most), 1);
    const [rowLetters, columnLetters] = [this.width < 500 ? 12 : 28, 20];
    const rowNames = distinctNames(
      this.rows.map((row) => row.name),
      rowLetters,
    );
    const columnNames = distinctNames(this.columns, columnLetters);
    const left = MAP.axisName + margin(rowNames, rowLetters);
    const top = 2 * MAP.axisName + margin(columnNames, columnLetters);
    this.x = new Axis(
      this.columns.length,
      this.span,
      this.centre.x,
      left,
      this.width - left - 4,
      90,
    );
    this.y = new Axis(
      this.rows.length,
      this.span,
      this.centre.y,
      top,
      Math.max(this.width - left, 320),
      28,
    );
    this.tiles = this.visibleTiles();
    this.cursor = svg("path", {
      class: "cursor",
      fill: "none",
      stroke: "currentColor",
      "stroke-width": 2,
    });
    fill(
      withAttributes(this.node, {
        viewBox: `0 0 ${this.width} ${Math.max(this.y.end, top + 60) + 6}`,
        style: `max-width: ${this.width}px`,
      }),
      svg("path", {
        d: `M${left} ${top}H${this.x.end}V${this.y.end}H${left}z`,
        fill: MAP.blue,
        opacity: 0.05,
      }),
      svgTitle(0, 14, shortened(this.title, 120)),
      svgText(left, 2 * MAP.axisName - 4, this.axisNames[0], { "font-weight": 600 }),
      svgText(-top, 12, this.axisNames[1], {
        "font-weight": 600,
        "text-anchor": "end",
        transform: "rotate(-90)",
      }),
      this.shades(),
      this.outlines(),
      this.x.size > 40 && this.y.size > 16 && this.numbers(),
      this.y
        .named()
        .map((y) =>
          svgText(
            left - 6,
            this.y.middle(y) + 4,
            rowNames[this.down[y]],
            { "text-anchor": "end" },
          ),
        ),
      this.x
        .named()
        .map((x) =>
          svgText(
            6 - top,
            this.x.middle(x) + 4,
            columnNames[this.across[x]],
            { transform: "rotate(-90)" },
          ),
        ),
      this.cursor,
    );
    this.zoomIn.disabled = this.span <= MAP.closest;
    this.zoomOut.disabled = this.span >= this.widest;
    this.drawCursor();
  }

  /** The path around a cell's tile, `grown` pixels wider on each side. */
  box({ x, y }, grown = 0) {
    const [[left, right], [top, bottom]] = [this.x.edges(x), this.y.edges(y)];
    return `M${left - grown} ${top - grown}H${right + grown}V${bottom + grown}H${left - grown}z`;
  }

  shades() {
    const paths = Array(MAP.shades + 1).fill("");
    for (const cell of this.tiles.filter(Boolean))
      paths[Math.round(MAP.shades * Math.sqrt(cell.value / this.highest))] += this.box(cell);
    return paths.map((d, shade) =>
      svg("path", {
        d,
        fill: MAP.blue,
        "fill-opacity": (0.85 * shade) / MAP.shades,
        "shape-rendering": "crispEdges",
      }),
    );
  }

  outlines() {
    const cells = this.y
      .places()
      .map((y) => ({ x: this.placeOf[this.rows[this.down[y]].column], y }));
    const d = [
      ...new Set(cells.filter(({ x }) => this.x.holds(x)).map((cell) => this.box(cell))),
    ].join("");
    return svg("path", {
      d,
      fill: "none",
      stroke: MAP.outline,
      "stroke-width": this.y.size > 12 ? 2 : 1,
      "shape-rendering": "crispEdges",
    });
  }

  numbers() {
    const number = ({ x, y, value }) =>
      svgText(this.x.middle(x), this.y.middle(y) + 4, this.format(value), {
        "text-anchor": "middle",
        "font-size": 11,
      });
    return this.tiles.filter(Boolean).map(number);
  }

  drawCursor() {
    this.cursor.setAttribute("d", this.box(this.chosen, 2));
    this.say(this.chosen);
  }
}
