// Underlines the terms of window.glossary in running text, and shows a term's meaning on hover, tap or focus.
import { element } from "./dom.js";

const TEXT = `.board-sentence, .board-numbers, .st-key-notes [data-testid=stCaptionContainer],
  :is(.st-key-lesson_body, .st-key-theory_screen) .stMarkdown`;
const SKIPPED = "a, button, code, .katex, .board-numbers strong";
const EDGE = 8; // pixels between the tooltip and the edge of the window

const tooltip = element("div", { className: "term-meaning", role: "tooltip", hidden: true });
const copies = new WeakMap(); // for each block of text: its emptied text nodes, with their marked copies
let meanings, pattern, explained;

// Gives a node a tooltip.
export const described = (node, text) => Object.assign(node, { tabIndex: 0, ariaDescription: text, className: "described" });

function readGlossary() {
  meanings = new Map((window.glossary ?? []).flatMap(([spellings, meaning]) => spellings.map((each) => [each, meaning])));
  const longestFirst = [...meanings.keys()].sort((a, b) => b.length - a.length);
  // A word boundary exists only beside a Latin letter or a digit, so Chinese terms match anywhere.
  const whole = (term) => term.replace(/[$()*+.?[\\\]^{|}]/g, "\\$&").replace(/^(?=\w)/, "\\b").replace(/\w$/, "$&(?:e?s)?\\b");
  pattern = meanings.size ? new RegExp(`(${longestFirst.map(whole).join("|")})`, "i") : null;
  for (const block of document.querySelectorAll(TEXT)) watch(block);
}

function meaningOf(written) {
  const term = written.toLowerCase();
  return meanings.get(term) ?? meanings.get(term.slice(0, -1)) ?? meanings.get(term.slice(0, -2));
}

// React fails if a text node of its own is replaced, so the node stays, emptied, beside a marked copy.
function mark(block) {
  for (const { node, text, copy } of copies.get(block) ?? []) {
    node.data ||= text;
    copy.remove();
  }
  const [made, seen, nodes] = [[], new Set(), []];
  const walker = document.createTreeWalker(block, NodeFilter.SHOW_TEXT);
  while (pattern && walker.nextNode()) nodes.push(walker.currentNode);
  for (const node of nodes.filter((each) => !each.parentElement.closest(SKIPPED))) {
    const text = node.data;
    const parts = text.split(pattern).map((part, i) => {
      const meaning = i % 2 && meaningOf(part);
      return meaning && !seen.has(meaning) && seen.add(meaning) ? described(element("span", {}, part), meaning) : part;
    });
    if (parts.every((part) => typeof part === "string")) continue;
    const copy = element("span", {}, ...parts);
    node.after(copy);
    node.data = "";
    made.push({ node, text, copy });
  }
  copies.set(block, made);
  changes.takeRecords();
  if (explained && !explained.isConnected) explain(null);
}

// Only blocks of text are observed. Observing the whole page would slow every redraw of a chart.
const changes = new MutationObserver((records) => {
  const blocks = records.map(({ target }) => (target.closest ? target : target.parentElement)?.closest(TEXT));
  new Set(blocks.filter(Boolean)).forEach(mark);
});

function watch(block) {
  changes.observe(block, { subtree: true, childList: true, characterData: true });
  mark(block);
}

function explain(node) {
  explained = node?.closest?.(".described");
  tooltip.hidden = !explained;
  if (!explained) return;
  tooltip.textContent = explained.ariaDescription;
  const { left, top, bottom } = explained.getBoundingClientRect();
  const style = getComputedStyle(explained.matches("strong") ? explained.parentElement : explained);
  Object.assign(tooltip.style, { left: 0, fontFamily: style.fontFamily, fontSize: `max(0.93rem, 0.85 * ${style.fontSize})` });
  const { offsetWidth: width, offsetHeight: height } = tooltip;
  tooltip.style.left = `${Math.max(EDGE, Math.min(left, innerWidth - width - EDGE))}px`;
  tooltip.style.top = `${top - height > EDGE ? top - height - 4 : bottom + 4}px`;
}

// An empty animation reports each new block of text as it appears.
document.head.append(element("style", {}, `@keyframes text-appears {} ${TEXT} { animation: text-appears 1ms; }`));
document.body.append(tooltip);
const on = (type, answer) => addEventListener(type, answer, true);
on("animationstart", ({ animationName, target }) => animationName === "text-appears" && watch(target));
on("glossary", readGlossary);
on("pointerover", ({ target, buttons, pointerType }) => pointerType === "touch" || buttons || explain(target));
for (const type of ["click", "focusin"]) on(type, ({ target }) => explain(target));
on("focusout", () => explain(null));
on("scroll", () => explained && explain(explained === document.activeElement ? explained : null));
on("keydown", (event) => {
  if (event.key !== "Escape" || !explained) return;
  if (explained === document.activeElement) event.stopPropagation(); // or a dialog would close too
  explain(null);
});
readGlossary();
