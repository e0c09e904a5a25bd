// The chart component: lines in a square, where y runs from 0 to 1.

const PLOT = { left: 46, top: 28, side: 300 };
const QUARTERS = [0, 0.25, 0.5, 0.75, 1];

class Chart {
  /**
   * With `longest`, x is a list's length on a logarithmic scale; without, it runs from 0 to 1.
   * `onPoint(pixel)` hears the mouse and taps, and `onMove(across, down)` the arrow keys.
   */
  constructor({ title, x, y, longest, onPoint, onMove }) {
    this.longest = longest;
    this.lines = [];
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
    const legend = () => this.lines.map((line) => ({ ...line, name: shortened(line.name, 44) }));
    this.node = html(
      "figure",
      { class: "chart" },
      node,
      html("div", { class: "actions" }, saveButtons(title, node, legend)),
    );
  }

  pixel(x, y) {
    const share = this.longest ? Math.log(x) / Math.log(this.longest) : x;
    return { x: PLOT.left + share * PLOT.side, y: PLOT.top + (1 - y) * PLOT.side };
  }

  xTicks() {
    if (!this.longest) return QUARTERS;
    const steps = this.longest > 200 ? [1] : [1, 2, 5];
    return range(10)
      .flatMap((power) => steps.map((step) => step * 10 ** power))
      .filter((n) => n <= this.longest);
  }

  axes(title, xName, yName) {
    const { left, top, side } = PLOT;
    const grid = (d) => svg("path", { d, stroke: "currentColor", opacity: 0.13 });
    const middle = { "text-anchor": "middle" };
    const tickText = (value) => String(value).replace(/000000$/, "M").replace(/000$/, "k");
    return [
      svgText(left, 16, title, { "font-weight": 600, "font-size": 13 }),
      this.xTicks().map((tick) => {
        const { x } = this.pixel(tick, 0);
        return [grid(`M${x} ${top}v${side}`), svgText(x, top + side + 16, tickText(tick), middle)];
      }),
      QUARTERS.map((tick) => {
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

  /** Each line has `name`, `colour`, `dashes`, `x` and `y`, and perhaps a `band`. The first is on top. */
  draw(lines) {
    this.lines = lines.filter((line) => line.x.length);
    const shade = ({ colour, band: [x, low, high] }) =>
      svg("path", {
        class: "band",
        d: this.path([...x, ...x.toReversed()], [...low, ...high.toReversed()]),
        fill: colour,
        opacity: 0.18,
      });
    const curve = (line) =>
      svg("path", { class: "line", d: this.path(line.x, line.y), ...stroke(line) });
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
