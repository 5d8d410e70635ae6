// One Plotly chart, updated in place so that it never blinks and keeps its zoom.
import { element } from "./dom.js";
import { legendEntries, legendItem, unescape } from "./legend.js";
import { areRings, ringsShape } from "./rings.js";

const GRID = "rgba(140,147,155,0.18)";
const DATA = /^(x|y|text|tickvals|ticktext)$/;
const MOST_VECTOR_POINTS = 20_000; // in a saved picture; more are embedded as pixels
const NARROW = 400; // pixels across a chart that has no room for more than the usual type
const STILL = 4; // pixels that a hand may slip during a click or a tap
export const IN_SIGHT = 0.3; // the least share of a chart that counts as seen
export const REST = 250; // milliseconds without a new figure, after which postponed drawing is done
const byTouch = matchMedia("(pointer: coarse)").matches;
const hasWebGL = "WebGLRenderingContext" in window && !!element("canvas").getContext("webgl");

export function readTheme(node) {
  const style = getComputedStyle(node);
  const names = ["text-color", "background-color", "primary-color", "font"];
  const theme = Object.fromEntries(names.map((n) => [n, style.getPropertyValue(`--st-${n}`).trim()]));
  const size = parseFloat(style.fontSize);
  const type = size / parseFloat(getComputedStyle(document.documentElement).fontSize);
  return { ...theme, size: size * 0.87, type, marks: Number(style.getPropertyValue("--marks")) || 1, tight: !!node.closest(".board[data-layout]") };
}

function template(theme) {
  const { size, "text-color": ink, "background-color": paper } = theme;
  const axis = { gridcolor: GRID, zerolinecolor: GRID, linecolor: GRID, title: { standoff: 6 } };
  const wall = { gridcolor: "#a9afb6", showbackground: false, tickfont: { size: 10 } };
  const subtitle = { font: { size: size - 1 } };
  return {
    layout: {
      font: { color: ink, family: theme.font, size },
      paper_bgcolor: paper,
      plot_bgcolor: paper,
      margin: { l: 4.4 * size, r: size, t: 4.15 * size, b: 5.4 * size },
      title: { x: 0, xref: "container", y: 1, yanchor: "bottom", pad: { b: -1.4 * size, l: 2 }, font: { size: size + 2, weight: 600 }, subtitle },
      legend: { orientation: "h", x: 0, y: 0, yref: "container", yanchor: "bottom", bgcolor: "rgba(0,0,0,0)" },
      modebar: { bgcolor: paper, color: "#8c939b", activecolor: ink },
      hovermode: "closest",
      xaxis: axis,
      yaxis: axis,
      scene: { xaxis: wall, yaxis: wall, zaxis: wall, camera: { eye: { x: 0.75, y: -1.6, z: 0.55 } } },
    },
  };
}

const TYPES = { f8: Float64Array, f4: Float32Array, i4: Int32Array, i2: Int16Array, i1: Int8Array, u4: Uint32Array, u2: Uint16Array, u1: Uint8Array };

function unpack(packed) {
  if (!packed.dtype || packed.shape.includes(",")) return structuredClone(packed);
  const text = atob(packed.bdata);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return new TYPES[packed.dtype](bytes.buffer);
}

function enlarge({ marker, line }, factor) {
  if (marker?.size) marker.size = marker.size.map?.((size) => size * factor) ?? marker.size * factor;
  if (line?.width) line.width *= factor;
}

// Labels that stand side by side get no larger than their share of the axis.
function fitUprightLabels(axis, length, usual) {
  if (axis.tickvals) axis.tickfont = { ...axis.tickfont, size: Math.min(axis.tickfont?.size ?? usual, (0.9 * length) / axis.tickvals.length) };
}

const ruler = element("canvas").getContext("2d");

// Plotly wraps no text, so a subtitle that is too wide is broken between its notes.
function wrapped(subtitle, width, { size, font }) {
  ruler.font = `${size - 1}px ${font}`;
  const fits = (text) => ruler.measureText(unescape(text.split("<br>").at(-1))).width <= width;
  return subtitle.split(" · ").reduce((text, note) => text + (fits(`${text} · ${note}`) ? " · " : "<br>") + note);
}

// Plotly writes and parses a colour's text for each WebGL point, unless it is given the channels.
const channels = new WeakMap();

function withChannels(trace) {
  const { color, colorscale, cmin, cmax, ...marker } = trace.marker ?? {};
  if (trace.type !== "scattergl" || !(color instanceof Uint8Array) || cmin !== 0 || !Array.isArray(colorscale)) return trace;
  if (!colorscale.every(([place, code], index) => place === index / cmax && /^#[\da-f]{6}$/i.test(code))) return trace;
  if (!channels.has(color)) {
    const codes = colorscale.map(([, code]) => code);
    const palette = codes.map((code) => code.match(/\w\w/g).map((hex) => parseInt(hex, 16) / 255));
    channels.set(color, [palette, codes].map((each) => Array.from(color, (index) => each[index])));
  }
  // A hover label cannot read channels.
  const [ofMarkers, ofLabels] = channels.get(color);
  return { ...trace, marker: { ...marker, color: ofMarkers }, hoverlabel: { bgcolor: ofLabels, ...trace.hoverlabel } };
}

const charts = new Set();

export class Chart {
  zoom = {};

  constructor(parent, report) {
    this.node = element("div", { className: "board-plot" });
    this.legend = element("div", { className: "board-legend" });
    this.frame = element("div", { className: "board-chart", role: "figure" }, this.node, this.legend);
    this.report = (kind, what) => {
      if (!this.gestures.includes(kind)) return;
      // A drag has changed the picture, so it must be drawn again even if the server keeps the figure.
      if (kind !== "click") this.signature = null;
      report({ kind, ...what });
    };
    parent.append(this.frame);
    charts.add(this);
    this.resizing = new ResizeObserver(() => this.resize());
    this.resizing.observe(this.node);
    this.sight = new IntersectionObserver((seen) => (this.unseen = seen.at(-1).intersectionRatio < IN_SIGHT), { threshold: IN_SIGHT });
    this.sight.observe(this.node);
  }

  // Without an explicit size, Plotly draws the chart a second time a tenth of a second later.
  measure() {
    const { clientWidth: width, clientHeight: height } = this.node;
    this.size = width ? { width, height } : undefined;
  }

  resize() {
    // A new size costs a second drawing, so until the next run a legend keeps the lines that it has needed.
    this.legend.style.minHeight = `${this.legend.getBoundingClientRect().height}px`;
    this.measure();
    if (this.size) this.redraw?.();
  }

  get usesWebGL() {
    return !!this.node.data?.some((trace) => trace.type === "scattergl");
  }

  // A figure is its text, its arrays, what a visitor can do on it, and the theme.
  shows(figure) {
    return this.signatureOf(figure) === this.signature;
  }

  signatureOf({ text, gestures, hint, theme }) {
    return text + JSON.stringify([theme, gestures, hint, this.size]);
  }

  // The old figure stays, dimmed, until no newer one has come for a moment.
  drawLater(figure) {
    this.keep(figure);
    this.frame.classList.add("behind");
    this.postponed = setTimeout(this.redraw, REST);
  }

  keep(figure) {
    clearTimeout(this.postponed);
    this.redraw = () => this.draw(figure);
  }

  async draw(figure, held = false) {
    const { text, arrays, gestures = [], hint = "", theme } = figure;
    const start = performance.now();
    this.keep(figure);
    this.frame.classList.remove("behind");
    if (this.shows(figure)) return;
    this.gestures = gestures;
    // Plotly compares by identity, and skips the work for an array or template that it has seen.
    const seen = this.parts;
    this.parts = new Map();
    const part = (name, make) => this.parts.set(name, seen?.get(name) ?? make()).get(name);
    // A figure states its font sizes and margins for the usual type. They grow with a larger one, as far as there is room.
    const growth = Math.max(1, Math.min(theme.type, (this.size?.width ?? 0) / NARROW));
    const { data, layout } = JSON.parse(text, (key, value) => {
      if (value?.$) return part(value.$, () => unpack(arrays[value.$]));
      if (Array.isArray(value) && DATA.test(key)) return part(key + JSON.stringify(value), () => value);
      if (key.endsWith("font") && value?.size) return { ...value, size: value.size * growth };
      if (key === "margin") for (const side in value) value[side] *= growth;
      if (key === "type" && value === "scattergl" && !hasWebGL) return "scatter";
      const themed = /color$|^\d+$/.test(key) && /^var\(--st-(.+)\)$/.exec(value);
      return themed ? theme[themed[1]] : value;
    });
    // Plotly's own uirevision loses the zoom on axes with equal scales.
    this.linked = layout.meta?.linked;
    if (layout.uirevision !== this.revision) {
      this.zoom = { ...this.partners().find((other) => other.revision === layout.uirevision)?.zoom };
    }
    // A new WebGL context takes several frames, so a chart keeps using WebGL when it has fewer points.
    if (this.usesWebGL && layout.uirevision === this.revision && !layout.scene) {
      for (const trace of data) if (trace.type === "scatter" && !trace.legendrank) trace.type = "scattergl";
    }
    const entries = layout.showlegend ? legendEntries(data) : [];
    part(JSON.stringify(entries), () => (this.legend.replaceChildren(...entries.map(legendItem)), true));
    if (!held && theme.tight) this.measure(); // the legend has taken its row
    this.signature = this.signatureOf(figure);
    if (held && layout.uirevision === this.revision) this.keepHeight(layout.yaxis);
    this.drawnAt = performance.now();
    this.revision = layout.uirevision;
    for (const [name, kept] of Object.entries(this.zoom)) layout[name] = { ...layout[name], ...structuredClone(kept) };
    layout.uirevision = undefined;
    // A finger on a chart scrolls the page, until a tool is picked.
    layout.dragmode = this.tool ?? layout.dragmode ?? (layout.scene || !byTouch ? undefined : false);
    if (theme.marks !== 1) for (const trace of data) enlarge(trace, theme.marks);
    const clickable = gestures.includes("click");
    Object.assign(layout, { template: part(JSON.stringify(theme), () => template(theme)), clickanywhere: clickable });
    if (hint) {
      const line = [layout.title.subtitle.text, hint].filter(Boolean).join(" · ");
      layout.title.subtitle.text = line[0].toUpperCase() + line.slice(1);
    }
    if (layout.title?.subtitle?.text && this.size) layout.title.subtitle.text = wrapped(layout.title.subtitle.text, this.size.width - 4, theme);
    const breaks = layout.title?.subtitle?.text?.match(/<br>/g)?.length;
    if (breaks) layout.margin = { t: (4 + 1.3 * breaks) * theme.size, ...layout.margin };
    // Where room is short, the legend has a row of its own, and no margin is kept for a missing subtitle.
    if (theme.tight) {
      const top = layout.title?.subtitle?.text ? 3.9 : 2.1;
      layout.margin = { l: 4 * theme.size, r: 0.7 * theme.size, t: top * theme.size, b: 3.2 * theme.size, ...layout.margin };
      if (entries.length) layout.margin.b = Math.min(layout.margin.b, 3.2 * theme.size);
    }
    if (layout.xaxis?.tickangle === -90 && this.size) fitUprightLabels(layout.xaxis, this.size.width - 5.4 * theme.size, theme.size);
    const words = [layout.title?.text, layout.title?.subtitle?.text].filter(Boolean).join(". ");
    this.frame.ariaLabel = unescape(words);
    this.keys = data.filter((trace) => trace.legendrank);
    const traces = (this.traces = data.filter((trace) => !trace.legendrank));
    // Otherwise Plotly tests up to a thousand numbers on each axis, to see whether they are dates.
    for (const letter of layout.scene ? [] : ["x", "y"]) {
      if (ArrayBuffer.isView(traces[0]?.[letter]) && !traces[0][`${letter}axis`]) (layout[`${letter}axis`] ??= {}).type ??= "linear";
    }
    this.node.classList.toggle("clickable", clickable);
    const lasso = gestures.includes("path") && layout.dragmode !== "drawopenpath";
    const first = !this.node._fullLayout;
    const config = {
      displaylogo: false,
      showTips: false,
      doubleClick: false,
      plotGlPixelRatio: Math.min(Math.max(devicePixelRatio, 1), 2),
      edits: { annotationPosition: gestures.includes("move") },
      displayModeBar: layout.title?.text ? "hover" : false,
      modeBarButtons: [
        [
          { name: "png", title: "PNG", icon: Plotly.Icons.camera, click: () => this.save("png", 2) },
          { name: "svg", title: "SVG", icon: Plotly.Icons.disk, click: () => this.save("svg", 1) },
          ...(layout.scene ? [] : ["zoom2d", "pan2d", ...(lasso ? ["lasso2d"] : [])]),
          { name: "home", title: "1:1", icon: Plotly.Icons.home, click: () => this.unzoom() },
        ],
      ],
    };
    // Plotly copies and compares any config that it is given, so it is given only one that has changed.
    const outline = JSON.stringify(config, (key, value) => (key === "icon" ? undefined : value));
    const changed = outline !== this.outline;
    this.outline = outline;
    this.shapes = layout.shapes ?? [];
    const shapes = [...traces.filter(areRings).map(ringsShape), ...this.shapes];
    const plotted = traces.filter((trace) => !areRings(trace)).map(withChannels);
    const done = Plotly.react(this.node, plotted, { ...layout, ...this.size, shapes, showlegend: false }, changed ? config : undefined);
    this.cost = performance.now() - start;
    await done;
    if (first) this.listen();
  }

  // New ticks are slow to draw, so in a quick drag an axis that starts at zero shrinks only at the next pause.
  keepHeight(axis) {
    const [wanted, shown] = [axis?.range, this.node.layout?.yaxis?.range];
    if (wanted?.[0] !== 0 || shown?.[0] !== 0 || wanted[1] >= shown[1] || performance.now() - this.drawnAt >= REST) return;
    axis.range = [...shown];
    this.signature = null;
    this.postponed = setTimeout(this.redraw, REST);
  }

  // What a saved picture holds: Plotly's own legend, and points as vectors.
  get figure() {
    const { traces: data, shapes, node: { layout, _fullLayout: { margin, font } } } = this;
    const few = data.reduce((count, trace) => count + (trace.x?.length ?? 0), 0) <= MOST_VECTOR_POINTS;
    const traces = data.map((trace) => (few && trace.type === "scattergl" ? { ...trace, type: "scatter" } : trace));
    const room = { ...layout.margin, b: Math.max(margin.b, 5.4 * font.size) };
    return { data: [...traces, ...this.keys], layout: { ...layout, shapes, margin: room, showlegend: this.legend.hasChildNodes() } };
  }

  save(format, scale) {
    const { clientWidth: width, clientHeight: height } = this.frame;
    Plotly.downloadImage(this.figure, { format, filename: "mlscope", scale, width, height });
  }

  unzoom() {
    this.zoom = {};
    this.refresh();
    this.shareZoom();
  }

  // The other charts of this board whose layout.meta.linked is the same.
  partners() {
    const beside = (other) => other !== this && other.frame.closest(".board") === this.frame.closest(".board");
    return this.linked ? [...charts].filter((other) => beside(other) && other.linked === this.linked) : [];
  }

  shareZoom() {
    for (const other of this.partners()) {
      if (JSON.stringify(other.zoom) === JSON.stringify(this.zoom)) continue;
      other.zoom = { ...this.zoom };
      other.refresh();
    }
  }

  refresh() {
    this.signature = null;
    if (this.node.isConnected) this.redraw();
  }

  keepZoom(change) {
    this.tool = change.dragmode ?? this.tool;
    for (const [key, value] of Object.entries(change)) {
      const name = key.split(".")[0];
      if (key === "scene.camera") this.zoom.scene = { camera: value };
      if (key.includes("axis") && key.includes(".range")) {
        this.zoom[name] = { range: [...this.node._fullLayout[name].range], autorange: false };
      }
    }
  }

  get painting() {
    return this.node.layout.dragmode === "drawopenpath";
  }

  // While its drawing tool is on, Plotly reports strokes but no clicks.
  watchPress(press) {
    if (press.button || !press.isPrimary) return;
    const { left, top } = this.node.getBoundingClientRect();
    const { xaxis, yaxis } = this.node._fullLayout;
    const at = { x: xaxis.p2d(press.clientX - left - xaxis._offset), y: yaxis.p2d(press.clientY - top - yaxis._offset) };
    const done = new AbortController();
    // Plotly covers the page during a press, so the rest of it is seen only from the document.
    const on = (type, answer) => document.addEventListener(type, answer, { signal: done.signal });
    this.still = true;
    on("pointermove", (move) => (this.still &&= Math.hypot(move.clientX - press.clientX, move.clientY - press.clientY) <= STILL));
    on("pointercancel", () => done.abort());
    on("pointerup", () => {
      done.abort();
      if (this.still) this.report("click", at);
    });
  }

  listen() {
    this.node.on("plotly_doubleclick", () => this.unzoom());
    this.node.on("plotly_click", ({ points: [point], xvals, yvals }) => {
      if (!this.painting) this.report("click", { x: xvals?.[0] ?? point?.x, y: yvals?.[0] ?? point?.y, item: point?.customdata });
    });
    this.node.addEventListener("pointerdown", (press) => this.painting && this.watchPress(press));
    this.node.on("plotly_selected", (selection) => {
      const { x, y } = selection?.lassoPoints ?? {};
      if (x) this.report("path", { path: x.map((each, i) => [each, y[i]]) });
    });
    this.node.on("plotly_deselect", () => this.report("path", { path: [] }));
    this.node.on("plotly_relayout", (change) => {
      this.keepZoom(change);
      this.shareZoom();
      const moved = /^annotations\[(\d+)\]/.exec(Object.keys(change)[0]);
      const stroke = this.painting && change.shapes?.at(-1)?.path;
      // The server's answer must be drawn even if it equals the figure before the gesture.
      if (moved || stroke) this.signature = null;
      if (moved) {
        const { x, y, name } = this.node.layout.annotations[moved[1]];
        this.report("move", { x, y, item: name });
      } else if (stroke && !this.still) {
        this.report("path", { path: stroke.slice(1).split("L").map((at) => at.split(",").map(Number)) });
      }
    });
  }

  destroy() {
    charts.delete(this);
    clearTimeout(this.postponed);
    this.resizing.disconnect();
    this.sight.disconnect();
    // Browsers allow few WebGL contexts, and free the unused ones only slowly.
    const canvases = [...this.node.querySelectorAll("canvas")];
    const contexts = canvases.map((canvas) => canvas.__data__?.regl?._gl).filter(Boolean);
    Plotly.purge(this.node);
    for (const context of contexts) context.getExtension("WEBGL_lose_context")?.loseContext();
    this.frame.remove();
  }
}
