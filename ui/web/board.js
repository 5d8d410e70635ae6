// Lays out what Python sends: numbers, a sentence, charts and tables. It knows no algorithm.
import { Chart, IN_SIGHT, readTheme, REST } from "./chart.js";
import { element, nextPaint, nextTask } from "./dom.js";
import { typeset } from "./formula.js";
import { connect } from "./live.js";
import { Player } from "./player.js";
import { SliderWatch } from "./sliders.js";
import { described } from "./terms.js";

const boards = new WeakMap();
const CHART_TIME = 12; // milliseconds that charts may take in one frame of a quick drag

export function render(host) {
  const parent = host.parentElement;
  if (!boards.has(parent)) boards.set(parent, new Board(parent));
  const board = boards.get(parent);
  board.receive(host.data, host.setTriggerValue);
  // Streamlit also calls this clean-up when newer data arrives, so check that the board has really left the page.
  return async () => {
    await nextTask();
    if (!parent.isConnected && boards.delete(parent)) board.destroy();
  };
}

export class Board {
  charts = [];
  shown = {};
  showsCode = false;
  listeners = new AbortController();

  // In a report there is no server to answer a gesture.
  constructor(parent, interactive = true) {
    this.interactive = interactive;
    const part = (name) => (this[name] = element("div", { className: `board-${name}` }));
    part("words").append(part("sentence"), part("formula"));
    this.root = element("div", { className: "board" });
    part("more").append(part("code"), part("others"), part("tables"));
    part("aside").append(part("numbers"), this.words, this.more);
    this.root.append(part("grid"), this.aside);
    // These can scroll, so the keyboard must be able to focus them.
    this.formula.tabIndex = this.code.tabIndex = 0;
    parent.append(this.root);
    this.sliders = new SliderWatch(this);
    const look = (seen) => (this.unseen = seen.at(-1).intersectionRatio < IN_SIGHT);
    this.sight = new IntersectionObserver(look, { threshold: IN_SIGHT });
    this.sight.observe(this.grid);
    // The projector view changes the type size, and sends nothing new.
    this.sizing = new ResizeObserver(() => this.index === undefined || this.show(this.index));
    this.sizing.observe(this.grid);
    addEventListener("click", (event) => this.pause(event), { capture: true, signal: this.listeners.signal });
  }

  // The server is ahead of the screen, so it is told which board to stop at.
  pause(event) {
    if (!this.pauseHere || !event.target.closest?.(".st-key-pause button")) return;
    event.stopPropagation();
    this.send("pause", this.pauseHere);
    this.stillUntil = performance.now() + 2000; // later boards are already on their way
  }

  async receive(data, send) {
    if (data.made < this.made) return;
    if (data.pause && performance.now() < this.stillUntil) return;
    this.stillUntil = 0;
    this.made = data.made;
    this.send = send;
    this.root.classList.toggle("main", !!data.main);
    if (data.content) this.committed = { ...JSON.parse(data.content), pause: data.pause };
    // A link can rebuild a board from its last data, which after a pause has no frames. New data follows.
    if (!this.committed) return;
    if (data.replay) {
      this.content = this.committed;
      this.player ??= new Player(this, (at) => this.send("step", at));
      return this.player.update(data.replay, this.content.frames);
    }
    if (data.secret) connect();
    this.sliders.update(data, this.committed);
  }

  async present(content) {
    this.content = content;
    // A held slider's board is drawn at once, so that one paint serves it and the thumb. The next waits for that paint.
    await (this.sliders.held ? this.painted : nextTask());
    // A board that is out of sight waits for those in sight, and a new one waits for the page's main board.
    if (this.root.dataset.drawn && this.unseen) await nextTask(REST);
    else if (!this.root.dataset.drawn && !this.root.matches(".main")) await nextPaint();
    if (content !== this.content) return;
    this.painted = nextPaint();
    this.show(0);
  }

  async show(index) {
    this.wanted = this.index = index;
    if (this.drawing) return;
    this.drawing = true;
    try {
      while (this.wanted !== null && this.root.isConnected) {
        const frame = this.content.frames[Math.min(this.wanted, this.content.frames.length - 1)];
        this.wanted = null;
        await this.draw(frame, this.content);
      }
    } finally {
      this.drawing = false;
    }
  }

  readStyles() {
    // A screen's style sheet may ask for one large picture, with all else "beside" or "below" it.
    const layout = this.root.matches(".main") ? getComputedStyle(this.root).getPropertyValue("--layout").trim() : "";
    if (layout !== (this.root.dataset.layout ?? "")) {
      layout ? (this.root.dataset.layout = layout) : delete this.root.dataset.layout;
      layout === "beside" ? (this.aside.tabIndex = 0) : this.aside.removeAttribute("tabindex");
    }
    this.themes = new Map([this.grid, this.others].map((place) => [place, readTheme(place)]));
  }

  async draw(frame, { figures, arrays, pause }) {
    this.pauseHere = pause;
    // Reading styles makes the browser work them out an extra time, and a drag does not change them.
    if (!this.sliders.held || !this.themes) this.readStyles();
    const { themes, root: { dataset: { layout } } } = this;
    const flagged = frame.charts.some((chart) => chart.main);
    const places = frame.charts.map((chart, i) => (!layout || frame.columns || (flagged ? chart.main : !i) ? this.grid : this.others));
    this.fill("numbers", frame.numbers.map(([label]) => label), (labels) => labels.map(headline));
    frame.numbers.forEach(([, value], i) => setNumber(this.numbers.children[i].lastChild, value, frame.digits[i]));
    const sentence = [frame.sentence, this.interactive && frame.hint].filter(Boolean).join(" ");
    this.fill("sentence", sentence, (text) => (text ? [text] : []));
    this.fill("formula", frame.formula, (text) => (text ? typeset(text) : []));
    this.root.classList.toggle("formula-below", frame.formula_below);
    const code = this.showsCode ? frame.code : [];
    this.fill("code", [code, frame.line], () => code.map((line, i) => element(i === frame.line ? "mark" : "div", {}, line)));
    this.fill("tables", frame.tables, (tables) => tables.map(table));
    this.words.hidden = !sentence && !frame.formula;
    this.more.hidden = !frame.tables.length && !code.length && !places.includes(this.others);
    this.grid.style.setProperty("--height", frame.height ? `${frame.height}px` : null);
    // A WebGL context is slow to make. When there are too many charts, remove one whose renderer no longer matches.
    const misfit = (chart, i) => chart.usesWebGL !== figures[frame.charts[i]?.figure]?.includes('"scattergl"');
    while (this.charts.length > frame.charts.length) this.charts.splice(this.charts.findIndex(misfit), 1)[0].destroy();
    while (this.charts.length < frame.charts.length) {
      const chart = new Chart(this.grid, (what) => this.send("gesture", { chart: this.charts.indexOf(chart), ...what }));
      this.charts.push(chart);
    }
    for (const place of [this.grid, this.others]) {
      const here = (each, i) => places[i] === place;
      const widths = frame.charts.filter(here).slice(0, frame.columns || undefined).map((chart) => chart.width);
      // Shares that add up to less than 1 would leave part of the row empty.
      place.style.setProperty("--columns", widths.map((w) => `minmax(0, ${10 * w}fr)`).join(" "));
      const nodes = this.charts.filter(here).map((chart) => chart.frame);
      if (nodes.some((node, i) => place.children[i] !== node)) place.append(...nodes);
    }
    // Measuring forces a layout. During a drag, a chart's own observer reports the rare change of size.
    for (const { legend } of this.sliders.held ? [] : this.charts) legend.style.minHeight = "";
    for (const chart of this.charts) if (!this.sliders.held || !chart.size) chart.measure();
    const drawings = frame.charts.map(({ figure, gestures, hint, main }, i) => ({
      chart: this.charts[i],
      figure: { text: figures[figure], arrays, theme: themes.get(places[i]), ...(this.interactive && { gestures, hint }) },
      main,
    }));
    await this.drawCharts(drawings.sort((a, b) => b.main - a.main));
    // A chart without a title still needs a name for screen readers.
    for (const { frame, node } of this.charts) frame.ariaLabel ||= node.layout.meta?.alt ?? "";
    this.root.dataset.drawn = Number(this.root.dataset.drawn ?? 0) + 1;
  }

  // In a drag, the charts that are out of sight wait for a pause. In a quick one, so do those that there is no time for.
  async drawCharts(drawings) {
    const { held } = this.sliders;
    let spent = 0;
    const draw = ({ chart, figure }) => {
      if (!held || chart.shows(figure)) return chart.draw(figure);
      if (chart.unseen || (held.quick && spent && spent + chart.cost > CHART_TIME)) return chart.drawLater(figure);
      const drawn = chart.draw(figure, true);
      spent += chart.cost;
      return drawn;
    };
    // A page's first chart is slow to draw, so it is shown without waiting for the others.
    if (drawings.length > 1 && this.root.matches(".main:not([data-drawn])")) await draw(drawings.shift()).then(nextPaint);
    if (this.root.isConnected) await Promise.all(drawings.map(draw));
  }

  fill(name, value, build) {
    const signature = JSON.stringify(value);
    if (this.shown[name] !== signature) this[name].replaceChildren(...build(value));
    this.shown[name] = signature;
  }

  destroy() {
    this.listeners.abort();
    this.sight.disconnect();
    this.sizing.disconnect();
    for (const part of [this.sliders, this.player, ...this.charts]) part?.destroy();
    this.root.remove();
  }
}

const headline = (label) => element("div", {}, element("span", {}, label), element("strong"));

function setNumber(shown, value, digits) {
  if (shown.textContent === value && (shown.ariaDescription ?? "") === digits) return;
  const number = element("strong", {}, value);
  shown.replaceWith(digits ? described(number, digits) : number);
}

function table({ title, header, rows, marked }) {
  const wordy = (column) => rows.some((row) => /\p{L}{3}|\p{sc=Han}/u.test(row[column] ?? ""));
  const kinds = header.map((name, column) => ({ className: wordy(column) ? "words" : "" }));
  const line = (tag, cells) => element("tr", {}, ...cells.map((cell, column) => element(tag, kinds[column], cell)));
  const body = element("tbody", {}, ...rows.map((row) => line("td", row)));
  for (const [row, column] of marked) body.rows[row].cells[column].classList.add("marked");
  const head = element("thead", {}, line("th", header));
  return element("div", { tabIndex: 0 }, element("table", {}, element("caption", {}, title), head, body));
}
