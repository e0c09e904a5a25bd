// What charts and heat maps share: text, the pointer's place, and saving with a legend.

const [LEGEND_LINE, MARGIN] = [18, 10];

const svgText = (x, y, text, attributes = {}) =>
  svg("text", { x, y, fill: "currentColor", ...attributes }, text);
const svgTitle = (x, y, text) =>
  svgText(x, y, text, { class: "title", "font-weight": 600, "font-size": 13 });
const stroke = ({ colour, dashes, width = 2, opacity }) => ({
  opacity,
  fill: "none",
  stroke: colour,
  "stroke-width": width,
  "stroke-linejoin": "round",
  "stroke-dasharray": dashes.map((length) => 2 * length).join(" ") || null,
});
const lineSample = (style) =>
  svg(
    "svg",
    { viewBox: "0 0 28 10", "aria-hidden": "true" },
    svg("path", { d: "M0 5H28", ...stroke(style) }),
  );

/** An empty drawing. One that `takesKeys` can be reached by Tab. */
function drawing(label, takesKeys) {
  const role = takesKeys ? { role: "application", tabindex: 0 } : { role: "img" };
  return svg("svg", {
    ...role,
    "aria-label": label,
    "font-size": 12,
    "font-family": "system-ui, sans-serif",
  });
}

const pointerIn = (node, { clientX, clientY }) =>
  new DOMPoint(clientX, clientY).matrixTransform(node.getScreenCTM().inverse());

/** Buttons that save a drawing. `legend()` lists `{ name }`, with a style if it is a line's. */
function saveButtons(node, legend) {
  const title = () => node.querySelector(".title").textContent;
  const saveSvg = () => saveFile(title(), "svg", standalone(node, legend()));
  const savePng = async () => saveFile(title(), "png", await asPng(standalone(node, legend())));
  return [button("Save SVG", saveSvg), button("Save PNG", savePng)];
}

/** The text of an SVG file: the drawing on white, without the cursor, and the legend below. */
function standalone(node, legend) {
  const copy = withAttributes(node.cloneNode(true), { color: "#1c2128", role: "img" });
  copy.querySelector(".cursor")?.remove();
  legend.forEach((entry, place) => {
    const y = node.viewBox.baseVal.height + LEGEND_LINE * (place + 1);
    if (entry.colour) copy.append(svg("path", { d: `M12 ${y - 4}h28`, ...stroke(entry) }));
    copy.append(svgText(entry.colour ? 48 : 12, y, entry.name));
  });
  const box = boxAround(copy);
  for (const name of ["style", "tabindex"]) copy.removeAttribute(name);
  copy.prepend(svg("rect", { ...box, fill: "#fff" }));
  withAttributes(copy, {
    width: box.width,
    height: box.height,
    viewBox: Object.values(box).join(" "),
  });
  return new XMLSerializer().serializeToString(copy);
}

/** What a drawing covers, with a margin. Only a node that is on the page can be measured. */
function boxAround(node) {
  const { x, y, width, height } = document.body.appendChild(node).getBBox();
  node.remove();
  return {
    x: Math.floor(x) - MARGIN,
    y: Math.floor(y) - MARGIN,
    width: Math.ceil(width) + 2 * MARGIN,
    height: Math.ceil(height) + 2 * MARGIN,
  };
}

async function asPng(svgFile) {
  const image = html("img", { src: `data:image/svg+xml,${encodeURIComponent(svgFile)}` });
  await image.decode();
  const canvas = html("canvas", { width: 3 * image.width, height: 3 * image.height });
  canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
  return new Promise((resolve) => canvas.toBlob(resolve));
}
