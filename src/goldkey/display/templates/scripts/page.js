// What every report does: its plain tables, its list of contents, its theme, and printing.

for (const [id, content] of Object.entries(data.tables)) new Table(id, content);

// Buttons, since in a notebook's frame a link to "#section" would load the notebook itself.
const contentsEntry = (heading) =>
  button(heading.firstChild.textContent, () => goTo(heading.closest("section")), { class: "link" });
fill(byId("contents"), [...document.querySelectorAll("h2")].map(contentsEntry));

let isDark = matchMedia("(prefers-color-scheme: dark)").matches;
byId("theme").onclick = () => {
  isDark = !isDark;
  document.documentElement.style.colorScheme = isDark ? "dark" : "light";
};

addEventListener("beforeprint", () =>
  document.querySelectorAll("details").forEach((part) => (part.open = true)),
);

/** On a page with several sets of labels, hides what is about the others, and names this one. */
function showPartsOfSet(number, name) {
  for (const part of document.querySelectorAll(".set-name")) part.textContent = name;
  for (const part of document.querySelectorAll("[data-set]"))
    part.hidden = Number(part.dataset.set) !== number;
  followTable(null);
}

/** A table whose ids, in the columns with these headings, give way to `nameOf(id)`. */
function withNames(content, headings, nameOf) {
  const columns = headings.map((heading) => content.header.indexOf(heading));
  const named = (cell, column) => (cell !== null && columns.includes(column) ? nameOf(cell) : cell);
  const rows = content.rows.map((row) => row.map(named));
  return { ...content, rows, brief: [...content.brief, ...columns] };
}

/** Shows the cases that need a look, or the sentence that there are none. */
function showCases(content, links) {
  new Table("cases", content, links);
  byId("cases").hidden = !content.rows.length;
  byId("no-cases").hidden = content.rows.length > 0;
}
