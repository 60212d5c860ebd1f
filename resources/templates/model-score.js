"use strict";
// Works the model's expressions out. A gap is null.
const model = JSON.parse(document.getElementById("model").textContent);
const RULED_OUT = -1e200, HOPELESS = -1e190, DAY = 864e5, EPOCH = Date.UTC(1899, 11, 30);
const logOf = (share) => (share > 0 ? Math.log(share) : RULED_OUT);
const dateOf = (days) => new Date(EPOCH + Math.round(days * 86400) * 1000);

function plainNumber(text) {
  const plain = text.replace("−", "-");
  return /^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$/i.test(plain) && isFinite(plain) ? Number(plain) : null;
}

// A spelling of the training table is read by the model's own expressions. These read what else someone may type.
// Such as 2,5 or $1,200.50. 1,234 could be either, and is no number.
function typedNumber(text) {
  const bare = text.replace(/[\s$€£¥₹]/g, "");
  const decimal = /^[-+]?(\d+|\d{1,3}(\.\d{3})+),\d+$/.test(bare), thousands = /^[-+]?[1-9]\d{0,2}(,\d{3})+(\.\d+)?$/.test(bare);
  return plainNumber(decimal === thousands ? bare : decimal ? bare.replaceAll(".", "").replace(",", ".") : bare.replaceAll(",", ""));
}

function daysOf(text, { order, firstYear }) {
  const clock = /(\d\d?):(\d\d)(?::(\d\d))? ?([ap]m)?/i.exec(text) ?? [], numbers = /^(\d+)([-/.])(\d+)\2(\d+)/.exec(text);
  let year, month, day;
  if (numbers) {
    const [a, b, c] = [1, 3, 4].map((at) => Number(numbers[at]));
    const dayFirst = a > 12 || (b <= 12 && (order === "day" || (order !== "month" && numbers[2] === ".")));
    [year, month, day] = numbers[1].length === 4 ? [a, b, c] : dayFirst ? [c, b, a] : [c, a, b];
    if (!order && numbers[2] !== "." && a !== b && Math.max(a, b) <= 12) return null; // day or month cannot be known
    if (year <= 99) year = firstYear + ((year + 100 - (firstYear % 100)) % 100);
  } else if (/[a-z]{3}/i.test(text) && /\d{4}/.test(text)) {
    const read = new Date(text.replace(/[ ,]+\d\d?:.*/, ""));
    [year, month, day] = [read.getFullYear(), read.getMonth() + 1, read.getDate()];
  }
  const start = Date.UTC(year, month - 1, day), hour = clock[4] ? (clock[1] % 12) + 12 * /p/i.test(clock[4]) : Number(clock[1] ?? 0);
  return new Date(start).getUTCMonth() === month - 1 ? (start - EPOCH) / DAY + (hour * 3600 + (clock[2] ?? 0) * 60 + Number(clock[3] ?? 0)) / 86400 : null;
}

// Each known word or run of words, with how often it counts and its log probability in each class.
function partsOf(bag, text) {
  if (bag.text === text) return bag.parts;
  bag.places ??= new Map(bag.entries.map((entry, at) => [entry, at]));
  const words = wordsOf(text, bag), times = new Map();
  for (let size = 1; size <= bag.longest; size++) {
    for (let start = 0; start + size <= words.length; start++) {
      const at = bag.places.get(words.slice(start, start + size).join(" "));
      if (at !== undefined) times.set(at, bag.once ? 1 : (times.get(at) ?? 0) + 1);
    }
  }
  bag.text = text;
  return (bag.parts = [...times].map(([at, amount]) => {
    const counts = bag.totals.map(() => 0);
    for (let each = bag.starts[at]; each < bag.starts[at + 1]; each++) counts[bag.classes[each]] = bag.counts[each];
    const pooled = counts.reduce((a, b) => a + b);
    const logs = counts.map((count, label) => amount * logOf(((bag.borrowed[label] ? pooled : count) + bag.alpha) / bag.totals[label]));
    return { word: bag.entries[at] + (amount > 1 ? ` × ${amount}` : ""), logs };
  }));
}

const lineOf = (at) => (at < 0 ? null : at + 1);
const OPERATIONS = {
  "+": (...given) => given.reduce((a, b) => a + b),
  "*": (...given) => given.reduce((a, b) => a * b),
  "&": (...given) => given.join(""),
  "-": (a, b) => a - b,
  "/": (a, b) => a / b,
  "=": (a, b) => a === b,
  same: (a, b) => a === b,
  "<>": (a, b) => a !== b,
  "<": (a, b) => a < b,
  "<=": (a, b) => a <= b,
  ">": (a, b) => a > b,
  ">=": (a, b) => a >= b,
  negative: (a) => -a,
  not: (a) => !a,
  and: (...given) => given.every(Boolean),
  or: (...given) => given.some(Boolean),
  known: (a) => a !== null,
  first: (...given) => given.find((each) => each !== null) ?? null,
  among: (text, ...choices) => choices.includes(text),
  max: Math.max, min: Math.min, abs: Math.abs, ln: Math.log, exp: Math.exp, sqrt: Math.sqrt, floor: Math.floor, power: Math.pow,
  tidy: (a, size) => Number(a.toFixed(14 - Math.floor(Math.log10(size)))),
  lower: (text) => text.toLowerCase(),
  upper: (text) => text.toUpperCase(),
  trim: (text) => text.trim(),
  length: (text) => [...text].length,
  replace: (text, old, fresh) => text.split(old).join(fresh),
  contains: (text, part) => text.includes(part),
  find: (text, part) => text.indexOf(part) + 1,
  left: (text, count) => [...text].slice(0, count).join(""),
  right: (text, count) => [...text].slice(-count).join(""),
  mid: (text, start, count) => [...text].slice(start - 1, start - 1 + count).join(""),
  digits: String,
  number: plainNumber,
  year: (days) => dateOf(days).getUTCFullYear(),
  month: (days) => dateOf(days).getUTCMonth() + 1,
  day: (days) => dateOf(days).getUTCDate(),
  entry: (table, line, column) => model.tables[table].values[line - 1][column],
  "log entry": (table, line, column) => logOf(model.tables[table].values[line - 1][column]),
  "line by number": (table, number) => lineOf(model.tables[table].numbers.indexOf(number)),
  "line by range": (table, number) => model.tables[table].numbers.filter((start) => start <= number).length || 1,
  "line by text": (table, text) => lineOf(model.tables[table].labels.indexOf(text)),
  words: (table, text, label) => partsOf(model.tables[table], text).reduce((sum, part) => sum + part.logs[label], 0),
};

// Returns a function that works an expression out. read(column, reading) gives a query's cell.
function evaluator(read) {
  const named = new Map();
  return function value(node) {
    if (!Array.isArray(node)) return node;
    const [name, ...given] = node;
    if (name === "named") return (named.has(given[0]) ? named : named.set(given[0], value(model.named[given[0]]))).get(given[0]);
    if (name === "input") return read(...given);
    if (name !== "cases") return OPERATIONS[name](...given.map(value));
    for (let at = 0; at + 1 < given.length; at += 2) if (value(given[at])) return value(given[at + 1]);
    return value(given[given.length - 1]);
  };
}

function worked(query) {
  const texts = new Map(), numbers = new Map(), inputs = new Map(model.inputs.map((each) => [each.name, each]));
  for (const [key, given] of Object.entries(query)) {
    const name = inputs.has(key) ? key : [...inputs.keys()].find((each) => each.toLowerCase() === key.trim().toLowerCase());
    const text = given instanceof Date ? given.toISOString() : Array.isArray(given) ? given.join("; ") : String(given ?? "");
    texts.set(name, text.trim().normalize("NFC"));
    numbers.set(name, Number.isFinite(given) ? given : null);
  }

  const value = evaluator((column, reading) => {
    if (reading === "lacked") return texts.has(column) ? 0 : 1;
    if (reading === "stored") return numbers.get(column) ?? null;
    const text = texts.get(column);
    return !text ? null : reading === "text" ? text : reading === "days" ? daysOf(text, inputs.get(column)) : typedNumber(text);
  });

  // In order, since following a long formula back from its result would overflow the stack.
  for (let at = 0; at < model.prepared; at++) value(["named", at]);

  const textOf = (name) => String((Object.hasOwn(model.made, name) ? value(model.made[name][0]) ?? value(model.made[name][1]) : texts.get(name)) ?? "");
  const terms = model.terms.map((term) => {
    const status = value(term.status), parts = term.words && status === "used" ? partsOf(model.tables[term.words[1]], value(term.words[2])) : null;
    return { ...term, status, parts, values: term.columns.map(textOf), logs: term.logs.map(value) };
  });
  const [priors, scores, probabilities] = [model.priors, model.scores, model.probabilities].map((nodes) => nodes.map(value));
  return { terms, priors, scores, probabilities, prediction: value(model.prediction), review: value(model.review) !== null, notes: value(model.notes) };
}

window.nbgui = {
  explain(query = {}) {
    const found = worked(query);
    const byClass = (numbers) => Object.fromEntries(model.classes.map((name, at) => [name, numbers[at] > HOPELESS ? numbers[at] + 0 : null]));
    return {
      prediction: found.prediction,
      ...(model.review ? { review: found.review } : {}),
      posterior: found.prediction === null ? null : byClass(found.probabilities),
      prediction_notes: found.notes,
      log_prior: byClass(found.priors),
      log_joint: byClass(found.scores),
      terms: found.terms.map((term) => ({
        column: term.column,
        ...(term.linked ? { columns: term.columns } : {}),
        value: term.values.join(", "),
        status: term.status,
        weight: term.weight,
        log_likelihood: byClass(term.logs),
      })),
    };
  },
};
