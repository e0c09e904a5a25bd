const byId = (id) => document.getElementById(id);

const packed = Uint8Array.from(atob(byId("data").textContent), (sign) => sign.charCodeAt(0));
const unpacked = new Blob([packed]).stream().pipeThrough(new DecompressionStream("gzip"));
const data = await new Response(unpacked).json();

// Children that are strings become text nodes, so users' text is never parsed as HTML.
function filled(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  for (const child of children) node.append(child);
  return node;
}
const html = (tag, attributes, ...children) => filled(document.createElement(tag), attributes, children);
const fill = (node, children) => { node.replaceChildren(); return filled(node, {}, children); };
const clamp = (value, least, most) => Math.min(Math.max(value, least), most);
const whole = (value) => value.toLocaleString("en");

function onArrows(node, move) {
  const steps = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
  node.addEventListener("keydown", (event) => {
    if (!steps[event.key]) return;
    event.preventDefault();
    move(...steps[event.key].map((step) => step * (event.shiftKey ? 10 : 1)));
  });
}
