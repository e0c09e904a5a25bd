// The chart component: lines in a square.

const PLOT = { left: 46, top: 28, side: 300 };
const QUARTERS = [0, 0.25, 0.5, 0.75, 1];
const BAND_OPACITY = 0.18;
const TITLE_LETTERS = 36;

class Chart {
  /**
   * Both axes run from 0 to 1, unless `counts` gives the ends of a logarithmic x, or `yTicks` its own.
   * `countTicks` are the counts to name, if not the round ones.
   * `onPoint(pixel)` hears the mouse and taps, and `onMove(across, down)` the arrow keys.
   */
  constructor({ title, x, y, counts, countTicks, yTicks = QUARTERS, onPoint, onMove }) {
    Object.assign(this, { counts, countTicks, yTicks, lines: [] });
    this.plot = svg("g", {});
    this.cursor = svg("circle", {
      class: "cursor",
      r: 5,
      fill: "#fff",
      "stroke-width": 3,
      display: "none",
    });
    const node = drawing(`${title}: ${y} against ${x}`, Boolean(onMove));
    fill(
      withAttributes(node, { viewBox: "0 0 360 368" }),
      this.axes(title, x, y),
      this.plot,
      this.cursor,
    );
    if (onMove) onArrows(node, onMove);
    for (const type of onPoint ? ["pointermove", "pointerdown"] : []) {
      node.addEventListener(type, (event) => onPoint(pointerIn(node, event)));
    }
    this.node = html(
      "figure",
      { class: "chart" },
      node,
      html("div", { class: "actions" }, saveButtons(node, () => this.legend())),
    );
  }

  /** The legend, as it is shown beside the chart. */
  key() {
    return this.lines.map((line) => html("span", {}, lineSample(line), line.name));
  }

  legend() {
    const names = distinctNames(
      this.lines.map((line) => line.name),
      80,
    );
    const bandOf = ({ band, colour }, place) =>
      band && {
        name: `95% interval of ${names[place]}`,
        colour,
        dashes: [],
        width: 10,
        opacity: BAND_OPACITY,
      };
    const lines = this.lines.map((line, place) => ({ ...line, name: names[place] }));
    return [...lines, ...this.lines.map(bandOf).filter(Boolean)];
  }

  pixel(x, y) {
    const [least, most] = this.counts || [];
    const across = this.counts ? Math.log(x / least) / Math.log(most / least) : x;
    const up = (y - this.yTicks[0]) / (this.yTicks.at(-1) - this.yTicks[0]);
    return { x: PLOT.left + across * PLOT.side, y: PLOT.top + (1 - up) * PLOT.side };
  }

  xTicks() {
    if (!this.counts) return QUARTERS;
    if (this.countTicks) return this.countTicks;
    const [least, most] = this.counts;
    const steps = most / least > 200 ? [1] : [1, 2, 5];
    const ticks = range(10)
      .flatMap((power) => steps.map((step) => step * 10 ** power))
      .filter((n) => least <= n && n <= most);
    return ticks.length > 1 ? ticks : [Math.ceil(least), Math.floor(most)];
  }

  axes(title, xName, yName) {
    const { left, top, side } = PLOT;
    const grid = (d) => svg("path", { d, stroke: "currentColor", opacity: 0.13 });
    const middle = { "text-anchor": "middle" };
    const tickText = (value) => String(value).replace(/000000$/, "M").replace(/000$/, "k");
    const squeezed = { textLength: side, lengthAdjust: "spacingAndGlyphs" };
    return [
      withAttributes(svgTitle(left, 16, title), title.length > TITLE_LETTERS ? squeezed : {}),
      this.xTicks().map((tick) => {
        const { x } = this.pixel(tick, 0);
        return [grid(`M${x} ${top}v${side}`), svgText(x, top + side + 16, tickText(tick), middle)];
      }),
      this.yTicks.map((tick) => {
        const { y } = this.pixel(1, tick);
        return [
          grid(`M${left} ${y}h${side}`),
          svgText(left - 5, y + 4, tick, { "text-anchor": "end" }),
        ];
      }),
      svgText(left + side / 2, top + side + 34, xName, middle),
      svgText(-top - side / 2, 10, yName, { ...middle, transform: "rotate(-90)" }),
    ];
  }

  path(xs, ys) {
    const pixels = xs.map((x, place) => this.pixel(x, ys[place]));
    return pixels
      .map(({ x, y }, place) => `${place ? "L" : "M"}${x.toFixed(1)} ${y.toFixed(1)}`)
      .join("");
  }

  /** Each line has `name`, `colour`, `dashes`, `x` and `y`, and perhaps a `band` or `hasDots`. The first is on top. */
  draw(lines) {
    this.lines = lines.filter((line) => line.x.length);
    const shade = ({ colour, band: [x, low, high] }) =>
      svg("path", {
        class: "band",
        d: this.path([...x, ...x.toReversed()], [...low, ...high.toReversed()]),
        fill: colour,
        opacity: BAND_OPACITY,
      });
    const dot = (line, place) => {
      const { x, y } = this.pixel(line.x[place], line.y[place]);
      return svg("circle", { cx: x, cy: y, r: 3, fill: line.colour });
    };
    const curve = (line) => [
      svg("path", { class: "line", d: this.path(line.x, line.y), ...stroke(line) }),
      line.hasDots && line.x.map((_, place) => dot(line, place)),
    ];
    fill(
      this.plot,
      this.lines.filter((line) => line.band).map(shade),
      this.lines.map(curve).reverse(),
    );
  }

  /** Puts the dot at `[x, y]`, or hides it. */
  mark(point, colour) {
    const { x, y } = point ? this.pixel(...point) : {};
    withAttributes(this.cursor, {
      cx: x,
      cy: y,
      stroke: colour,
      display: point ? "inline" : "none",
    });
  }
}
