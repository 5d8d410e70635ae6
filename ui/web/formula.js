// Typesets lines of Unicode maths as MathML. Whatever could be read in two ways stays as it was written.
//   a / b    a fraction, if the slash has a space on each side
//   √x  x^y  a root and a power, of one symbol or one pair of brackets
//   x² mₖ    scripts
// Lines are aligned at their first = or ←. Text in {braces} or “quotes” is never touched.
import { element } from "./dom.js";

const ABOVE = "⁰¹²³⁴-⁹⁺⁻ⁿⁱᵀᵗᵏ";
const BELOW = "₀-₉₊₋ₐ-ₜᵢⱼᵣᴡʙ";
const LETTER = `(?:(?![${ABOVE}${BELOW}])[\\p{L}\\p{M}])`;
const KINDS = {
  space: "\\s+",
  text: "\\{[^{}]*\\}|“[^”]*”",
  above: `[${ABOVE}]+`,
  below: `[${BELOW}]+`,
  number: "\\d+(?:,\\d{3}(?!\\d))*(?:\\.\\d+)?(?:e[−+-]?\\d+)?%?",
  sum: "[Σ∑Π∏]",
  name: `∂?${LETTER}(?:${LETTER}|[\\d_]|\\.\\d|[-'’](?=\\p{L}))*`,
  sign: ".",
};
const TOKEN = new RegExp(Object.entries(KINDS).map(([kind, form]) => `(?<${kind}>${form})`).join("|"), "gu");
const CLOSING = { "(": ")", "[": "]" };
const FUNCTION = /^(ln|log\d*|exp|sin|cos|tanh?|max|min|mean|sign)$/;
const PRODUCT = /^[·×]$/;
const LONGEST_OPERAND = 44; // characters. A fraction or a root cannot break across lines.
const LONGEST_LEFT_SIDE = 18;

const is = (node, kind) => node?.kind === kind;
const isSign = (node, signs) => is(node, "sign") && signs.includes(node.text);
const textOf = (nodes) => nodes.map((node) => node.text).join("");
const isValue = (node) => !!node && !/^(space|sign|above|below)$/.test(node.kind);
const group = (open, inside, close) => ({ kind: "group", open, inside: structure(inside), close, text: open + textOf(inside) + close });

// A tree of the line's brackets, or null if they do not match.
function parse(line) {
  const open = [[]];
  for (const { 0: text, groups } of line.matchAll(TOKEN)) {
    const node = { kind: Object.keys(KINDS).find((kind) => groups[kind]), text };
    if (isSign(node, "([")) open.push([node]);
    else if (!isSign(node, ")]")) open.at(-1).push(node);
    else {
      const [first, ...inside] = open.pop();
      if (!open.length || CLOSING[first.text] !== text) return null;
      open.at(-1).push(group(first.text, inside, text));
    }
  }
  return open.length === 1 ? structure(open[0]) : null;
}

const structure = (nodes) => fractions(scripts(bars(nodes)));

// |x| and ‖x‖ hug what they hold, unlike the bar of P(a | b).
function bars(nodes) {
  const done = [];
  for (let i = 0; i < nodes.length; i++) {
    const bar = nodes[i];
    const end = isSign(bar, "|‖") && !is(nodes[i + 1], "space") ? nodes.findIndex((each, j) => j > i && each.text === bar.text) : -1;
    if (end < i + 2 || is(nodes[end - 1], "space")) done.push(bar);
    else {
      done.push(group(bar.text, nodes.slice(i + 1, end), bar.text));
      i = end;
    }
  }
  return done;
}

// A bar or a raised place does the work of the brackets around one term.
function unwrapped(nodes) {
  const [only] = nodes;
  return nodes.length === 1 && only.open in CLOSING && !only.inside.some((each) => isSign(each, ",")) ? only.inside : nodes;
}

function scripts(nodes) {
  const done = [];
  for (let i = 0; i < nodes.length; i++) {
    const [node, next, after] = nodes.slice(i);
    const base = done.at(-1);
    // In √f(x) or x^y², it is not certain where the root or the power ends.
    const endsThere = isValue(next) && !isValue(after) && !/^(above|below)$/.test(after?.kind) && !isSign(after, "^")
      && next.text.length <= LONGEST_OPERAND && !is(next, "sum") && !FUNCTION.test(next.text);
    if (/^(above|below)$/.test(node.kind) && isValue(base)) {
      const written = node.text.normalize("NFKC").replace("ᴡ", "W").replace("ʙ", "B");
      const script = [{ kind: /^\d+$/.test(written) ? "number" : "name", text: written }];
      done.push({ kind: is(node, "above") ? "msup" : "msub", parts: [[done.pop()], script], text: base.text + node.text });
    } else if (isSign(node, "^") && isValue(base) && endsThere) {
      done.push({ kind: "msup", parts: [[done.pop()], unwrapped([next])], text: textOf([base, node, nodes[++i]]) });
    } else if (isSign(node, "√") && endsThere) {
      done.push({ kind: "msqrt", parts: [unwrapped([next])], text: textOf([node, nodes[++i]]) });
    } else done.push(node);
  }
  return done;
}

const isWord = (nodes) => nodes.length === 1 && (is(nodes[0], "text") || (is(nodes[0], "name") && /\p{Ll}{3}|\p{Lu}\p{Ll}|\p{sc=Han}/u.test(nodes[0].text)));
const isOperator = (node) => is(node, "sum") || FUNCTION.test(node?.text) || (!!node?.parts && isOperator(node.parts[0][0]) && /^msu/.test(node.kind));

function fractions(nodes) {
  const done = [];
  for (let i = 0; i < nodes.length; i++) {
    if (!(isSign(nodes[i], "/") && is(nodes[i - 1], "space") && is(nodes[i + 1], "space"))) {
      done.push(nodes[i]);
      continue;
    }
    let start = done.length - 1;
    while (isValue(done[start - 1]) || PRODUCT.test(done[start - 1]?.text)) start--;
    let end = i + 2;
    if (isOperator(nodes[end]) && is(nodes[end + 1], "space")) end += 2;
    while (isValue(nodes[end])) end++;
    const parts = [done.slice(start, -1), nodes.slice(i + 2, end)];
    const before = done.slice(0, start).findLast((each) => !is(each, "space"));
    const after = nodes.slice(end).find((each) => !is(each, "space"));
    const fits = (part) => isValue(part[0]) && isValue(part.at(-1)) && !isWord(part) && textOf(part).length <= LONGEST_OPERAND;
    // Neither "ln p / 2" nor "a / 2 n" says where its fraction begins and ends.
    const begins = !isSign(before, "/^√|‖′") && !(isOperator(before) && !/^[Σ∑]/.test(before.text))
      && (!start || is(done[start - 1], "space") || isSign(done[start - 1], "−+=±"));
    const ends = !isValue(after) && (!nodes[end] || is(nodes[end], "space") || isSign(nodes[end], ",;.，。"));
    if (!parts.every(fits) || !begins || !ends) done.push(nodes[i]);
    else {
      done.splice(start, Infinity, { kind: "mfrac", parts: parts.map(unwrapped), text: parts.map(textOf).join(" / ") });
      i = end - 1;
    }
  }
  return done;
}

function math(tag, children, attributes = {}) {
  const node = document.createElementNS("http://www.w3.org/1998/Math/MathML", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

const sign = (text, stretchy = false) => math("mo", [text], { lspace: "0", rspace: "0", stretchy, largeop: false });
const isTall = (node) => is(node, "mfrac") || !!node.inside?.some(isTall);

function mathml(node) {
  if (node.parts) return math(node.kind, node.parts.map((part) => math("mrow", part.map(mathml))));
  if (node.inside) return math("mrow", [sign(node.open, isTall(node)), ...node.inside.map(mathml), sign(node.close, isTall(node))]);
  if (is(node, "space")) return math("mspace", [], { width: "0.25em" });
  if (is(node, "number")) return math("mn", [node.text]);
  if (is(node, "name")) return math("mi", [node.text]);
  return is(node, "sign") || is(node, "sum") ? sign(node.text) : math("mtext", [node.text]);
}

// MathML does not wrap, so each stretch between two spaces is a formula of its own.
function typesetNodes(nodes) {
  const flat = (node) => (node.inside && !(isTall(node) && node.text.length <= LONGEST_OPERAND)
    ? [{ kind: "sign", text: node.open }, ...node.inside.flatMap(flat), { kind: "sign", text: node.close }]
    : [node]);
  const pieces = [];
  for (const node of nodes.flatMap(flat)) {
    const mayBreak = is(node, "space") && pieces.at(-1)?.textContent !== "=";
    if (mayBreak || is(node, "text") || isWord([node])) pieces.push(node.text);
    else if (pieces.at(-1)?.append) pieces.at(-1).append(mathml(node));
    else pieces.push(math("math", [mathml(node)], { displaystyle: true }));
  }
  return pieces;
}

export function typeset(formula) {
  const rows = [];
  // A line that begins with = goes on from the last statement above it, so that one gets a line of its own.
  const lines = formula.split("\n").map((each) => each.trim());
  for (const line of lines.flatMap((each, i) => (lines[i + 1]?.startsWith("=") ? each.split(/ {3,}/) : each))) {
    const nodes = /[=←→≤≥<>≈√×^]| \/ /.test(line) && parse(line);
    const at = nodes ? nodes.findIndex((node) => isSign(node, "=←≈")) : -1;
    if (at < 0 || textOf(nodes.slice(0, at)).length > LONGEST_LEFT_SIDE) {
      rows.push(element("div", {}, ...(nodes ? typesetNodes(nodes) : [line])));
      continue;
    }
    if (rows.at(-1)?.className !== "steps") rows.push(element("div", { className: "steps" }));
    rows.at(-1).append(...[nodes.slice(0, at), nodes.slice(at)].map((side) => element("div", {}, ...typesetNodes(side))));
  }
  // A screen reader gets whole lines, and not the many small formulas.
  return [element("div", { ariaHidden: "true" }, ...rows), element("div", { className: "spoken" }, formula)];
}
