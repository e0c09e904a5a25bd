// Making elements. Strings become text nodes, so users' text is never parsed as HTML.

const byId = (id) => document.getElementById(id);
const clamp = (value, least, most) => Math.min(Math.max(value, least), most);
const range = (length) => Array.from({ length }, (_, index) => index);
// By hand, since the first use of `toLocaleString` delays the page.
const whole = (value) => String(value).replace(/\B(?=(\d{3})+$)/g, ",");

/** In Latin letters. Chinese, Japanese and Korean ones are twice as wide. */
const textWidth = (text) =>
  [...text].reduce((width, letter) => width + (letter >= "\u2e80" ? 2 : 1), 0);

function shortened(text, most) {
  if (textWidth(text.slice(0, 2 * most + 2)) <= most) return text;
  const letters = [...text.slice(0, 2 * most)].slice(0, most - 1);
  while (textWidth(letters) >= most) letters.pop();
  return `${letters.join("")}…`;
}

/** Shortens names. Those that would then look alike skip the opening that they share. */
function distinctNames(names, most) {
  const short = names.map((name) => shortened(name, most));
  for (const places of Map.groupBy(names.keys(), (place) => short[place]).values()) {
    if (places.length === 1) continue;
    const alike = places.map((place) => [...names[place]]);
    const differsAt = alike[0].findIndex((x, at) => alike.some((other) => other[at] !== x));
    const from = Math.max((differsAt < 0 ? alike[0].length : differsAt) - 3, 0);
    const opening = shortened(names[places[0]], Math.ceil(most / 3));
    places.forEach((place, number) => {
      short[place] = shortened(opening + alike[number].slice(from).join(""), most);
    });
  }
  return short;
}

/** Replaces a node's children. Lists are flattened, and null and false are left out. */
function fill(node, ...children) {
  node.replaceChildren();
  for (const child of children.flat(Infinity))
    if (child != null && child !== false) node.append(child);
  return node;
}

/** A function, as in `{ onclick }`, becomes a listener. Null and false set nothing. */
function withAttributes(node, attributes) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(name.slice("on".length), value);
    else if (value != null && value !== false) node.setAttribute(name, value);
  }
  return node;
}

const html = (tag, attributes, ...children) =>
  fill(withAttributes(document.createElement(tag), attributes), children);
const svg = (tag, attributes, ...children) =>
  fill(
    withAttributes(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes),
    children,
  );
const button = (text, onclick, attributes = {}) =>
  html("button", { type: "button", onclick, ...attributes }, text);
const badge = (text, tone) => html("span", { class: `badge ${tone}` }, text);

/** Puts a drop-down list in the element with this id, and returns the list. */
function chooser(id, label, names, onChoose) {
  // Without autocomplete, the Back button cannot restore a choice that the page does not show.
  const select = html(
    "select",
    { autocomplete: "off", onchange: () => onChoose(select.selectedIndex) },
    names.map((name) => html("option", {}, name)),
  );
  fill(byId(id), html("label", { class: "chooser" }, label, select));
  return select;
}

/** Calls `move(across, down)` for each arrow key; with Shift, ten steps at a time. */
function onArrows(node, move) {
  const steps = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
  node.addEventListener("keydown", (event) => {
    if (!steps[event.key] || event.altKey || event.metaKey) return;
    event.preventDefault();
    move(...steps[event.key].map((step) => step * (event.shiftKey ? 10 : 1)));
  });
}

function goTo(section) {
  section.tabIndex = -1;
  section.focus({ preventScroll: true });
  section.scrollIntoView();
}
