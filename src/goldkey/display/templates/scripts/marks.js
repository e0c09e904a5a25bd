// Marking what labels and a text share. Both come cut by `Words.split` in page_words.py.

const terms = new Map(data.terms);
/** Every second piece is a word. */
const piecesOf = (text) => text.split("\x1f");
const termsIn = (text) =>
  piecesOf(text)
    .filter((_, place) => place % 2)
    .map((word) => terms.get(word) ?? word);
const beginningOf = (word) => [...word].slice(0, data.beginning).join("");

/** What some lists of terms offer for matching. */
function offered(lists) {
  return {
    words: new Set(lists.flat()),
    pairs: new Set(
      lists.flatMap((list) => list.slice(1).map((term, place) => `${list[place]} ${term}`)),
    ),
    beginnings: new Set(data.beginning ? lists.flat().map(beginningOf) : []),
  };
}

/** The text with its marks. Matching words that follow each other make one phrase. */
function marked(text, { words, pairs, beginnings }) {
  const [pieces, own] = [piecesOf(text), termsIn(text)];
  const parts = [];
  own.forEach((term, place) => {
    const [before, word] = pieces.slice(2 * place, 2 * place + 2);
    if (place && pairs.has(`${own[place - 1]} ${term}`)) {
      withAttributes(parts.at(-1), { class: "phrase" }).append(before, word);
    } else if (words.has(term)) {
      parts.push(before, html("mark", { class: "word" }, word));
    } else if (beginnings.has(beginningOf(term))) {
      const beginning = beginningOf(word);
      parts.push(
        before,
        html("mark", { class: "beginning" }, beginning),
        word.slice(beginning.length),
      );
    } else {
      parts.push(before + word);
    }
  });
  return [...parts, pieces.at(-1)];
}
