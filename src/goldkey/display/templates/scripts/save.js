// Copying and saving.

const FORMULA = /^\s*'*[=+@-]/;
const SIGNED_NUMBER = /^[+-]\d+(\.\d+)?(e[+-]?\d+)?$/;

/** Rows as CSV or TSV. A spreadsheet runs a cell that starts like a formula, unless ' leads it. */
function delimited(rows, separator) {
  const field = (text) => {
    const inert = FORMULA.test(text) && !SIGNED_NUMBER.test(text) ? `'${text}` : text;
    return /[",;\t\r\n]/.test(inert) ? `"${inert.replaceAll('"', '""')}"` : inert;
  };
  return rows.map((row) => `${row.map(field).join(separator)}\n`).join("");
}

/** Returns whether it worked. `navigator.clipboard` is barred in a notebook's frame. */
function copyText(text) {
  const supply = (event) => {
    event.clipboardData.setData("text/plain", text);
    event.preventDefault();
  };
  document.addEventListener("copy", supply);
  const isCopied = document.execCommand("copy");
  document.removeEventListener("copy", supply);
  return isCopied;
}

function saveFile(title, extension, content) {
  const name = title
    .toLowerCase()
    .match(/[\p{L}\p{N}]+/gu)
    .join("-");
  const href = URL.createObjectURL(new Blob([content]));
  html("a", { href, download: `${name.slice(0, 100)}.${extension}` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
