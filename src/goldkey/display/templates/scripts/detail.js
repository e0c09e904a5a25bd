// The section that shows one row in full, with buttons to step through the table that it came from.

let detailSource = null;

/** Goes to the section. `source`, if a table opened it, has `canStep`, `step` and `focus`. */
function openDetail(source = null) {
  followTable(source);
  goTo(byId("detail"));
}

function followTable(source) {
  detailSource = source;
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
