// The section that shows one row in full, and the reader's place, which the page's address holds.

// A notebook's frame has no address of its own, and shares the notebook's history.
const hasAddress = window === window.top;
let detailSource = null;
let isRestoring = true;

/**
 * Calls `show`, and goes to the section. The browser's Back then returns.
 * `source`, if a table opened it, has `canStep`, `step` and `focus`.
 */
function openDetail(show, source = null, section = "detail") {
  if (hasAddress) {
    history.replaceState({ isLeft: true }, "");
    history.pushState(null, "");
  }
  show();
  followTable(section === "detail" ? source : null);
  goTo(byId(section));
}

/** Puts what is on show in the address, as in `#set=names&cluster=3`. */
function keepPlace(place) {
  if (!hasAddress || isRestoring) return;
  const parts = Object.entries(place).filter(([, name]) => typeof name === "string");
  history.replaceState(history.state, "", `#${new URLSearchParams(parts)}`);
}

/**
 * Calls `show(place)` now, and whenever the address changes; a new page's place is empty.
 * `show` returns whether it found a row to show in full.
 */
function followAddress(show) {
  const restore = () => {
    isRestoring = true;
    const isFound = show(Object.fromEntries(new URLSearchParams(location.hash.slice(1))));
    isRestoring = false;
    if (history.state?.isLeft) detailSource?.focus();
    else if (isFound) goTo(byId("detail"));
  };
  addEventListener("popstate", restore);
  restore();
}

function followTable(source) {
  detailSource = source;
  if (!byId("detail")) return;
  byId("steps").hidden = !source;
  byId("next-row").disabled = !source?.canStep(1);
  byId("previous-row").disabled = !source?.canStep(-1);
}

function stepDetail(rows, pressed) {
  detailSource.step(rows);
  followTable(detailSource);
  if (pressed.disabled) byId("back").focus();
}

if (byId("detail")) {
  byId("next-row").onclick = ({ target }) => stepDetail(1, target);
  byId("previous-row").onclick = ({ target }) => stepDetail(-1, target);
  byId("back").onclick = () => detailSource.focus();
  byId("detail").addEventListener(
    "keydown",
    ({ key }) => key === "Escape" && detailSource?.focus(),
  );
}
