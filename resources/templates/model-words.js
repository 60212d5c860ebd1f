"use strict";
// A text's words, as nbgui/engine/text finds them.
const wordsOf = (() => {
  const tag = new RegExp([
    "<(script|style)\\b[^<>]*>[^]*?</\\1>", "<!\\-\\-(?:(?!<!\\-\\-)[^])*?\\-\\->", "<[!?][a-z][^<>]*>",
    "</?[a-z][a-z0-9:-]*(?:\\s+[a-z:-]+\\s*=[^<>]*|\\s*/?)>",
    "<(?:button|div|hr|iframe|img|input|option|span|table|td|th|tr|video)\\s[^<>]*>"].join("|"), "gi");
  const joiners = "\\u00ad\\u061c\\u200c-\\u200f\\u2060";
  const optional = new RegExp(`[${joiners}\\u0640\\u064b-\\u0652\\u0656-\\u065f\\u0670\\u06d6-\\u06dc\\u0591-\\u05bd\\u05bf\\u05c1\\u05c2\\u05c7]`, "gu");
  const scripts = ["Han", "Hira", "Kana", "Thai", "Laoo", "Khmr", "Mymr"].map((name) => `\\p{scx=${name}}`).join("");
  const unspaced = `(?=[${scripts}])(?![\\p{sc=Latin}\\u02bc])[\\p{L}\\p{N}]`;
  const spaced = `(?!${unspaced})[\\p{L}\\p{N}]`;
  const runs = new RegExp(`(${spaced}(?:${spaced}|[\\p{M}${joiners}])*)|${unspaced}(?:${unspaced}|\\p{M})*`, "gu");
  const beforeNot = new Map([["ai", "am"], ["ca", "can"], ["wo", "will"], ["sha", "shall"]]);

  function decoded(entity) {
    const found = new DOMParser().parseFromString(`<p>${entity}`, "text/html").body.textContent;
    return found.length > 1 && found.endsWith(";") ? entity : found;
  }

  function split(text) {
    const words = [];
    text.split(/(n['’´`]t)(?![\p{L}\p{N}_])/iu).forEach((piece, at, pieces) => {
      if (at % 2) return words.push(piece === piece.toUpperCase() ? "NOT" : "not");
      for (const run of piece.matchAll(runs)) {
        const word = run[0], letters = run[1] ? [] : word.match(/\P{M}\p{M}*/gu);
        const whole = at + 1 < pieces.length && run.index + word.length === piece.length && beforeNot.get(word.toLowerCase());
        if (letters.length > 2) words.push(...letters.slice(1).map((second, place) => letters[place] + second));
        else words.push(!whole ? word : word === word.toUpperCase() ? whole.toUpperCase() : word[0] + whole.slice(1));
      }
    });
    return words;
  }

  return (text, bag) => {
    const lowered = (word) => {
      const low = (bag.turkish ? word.replaceAll("I", "ı") : word).replaceAll("İ", "i").toLowerCase();
      return bag.turkish ? low : low.replaceAll("ı", "i");
    };
    bag.stopSet ??= new Set(bag.stops);
    const plain = bag.html ? text.replace(tag, " ").replace(/&(#[0-9]{1,7}|#x[0-9a-f]{1,6}|\w+);/gi, decoded) : text;
    const words = split(plain).map((word) => word.replace(optional, ""));
    return words.filter((word) => word && !bag.stopSet.has(lowered(word))).map((word) => (bag.lower ? lowered(word) : word));
  };
})();
