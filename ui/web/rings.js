// Plotly draws every point and axis again when a trace changes, but not when a shape does.
// So on screen, a trace of rings is a hidden line with an SVG marker at each corner. board.css joins the two.
const DIAMETER = 12; // in line widths. A crowd's rings are then one pixel thick, which is the quickest to paint

document.body.insertAdjacentHTML(
  "beforeend",
  `<svg width="0" height="0" style="position: absolute" aria-hidden="true">
    <marker id="board-ring" overflow="visible"><circle r="${DIAMETER / 2}" fill="none" stroke="currentColor"/></marker>
  </svg>`,
);

export const areRings = (trace) => trace.meta === "rings";

export function ringsShape({ x, y, marker }) {
  const corners = Array.from(x, (each, i) => `${each},${y[i]}`);
  // A shape has no class, so the style sheet knows it by having a fill rule but no fill.
  return { type: "path", path: `M${corners.join("L")}`, fillrule: "nonzero", line: { width: marker.size / DIAMETER } };
}
