// A replay as a GIF: each step's charts above its sentence.
import { readTheme } from "./chart.js";
import { element } from "./dom.js";
import { Gif } from "./gif.js";

const [WIDTH, CHARTS, LINES, LINE, EDGE] = [880, 480, 4, 24, 14]; // pixels, but for the count of lines
const HEIGHT = CHARTS + LINES * LINE + EDGE;

export class Film {
  gif = new Gif(WIDTH, HEIGHT);
  pen = element("canvas", { width: WIDTH, height: HEIGHT }).getContext("2d", { willReadFrequently: true });

  // The board is showing this frame.
  async add(board, frame, seconds) {
    const { pen } = this;
    const theme = readTheme(board.root);
    pen.fillStyle = theme["background-color"];
    pen.fillRect(0, 0, WIDTH, HEIGHT);
    const total = frame.charts.reduce((sum, chart) => sum + chart.width, 0);
    let left = 0;
    for (const [i, chart] of frame.charts.entries()) {
      const width = Math.floor((WIDTH * chart.width) / total);
      const image = element("img", { src: await Plotly.toImage(board.charts[i].figure, { format: "png", width, height: CHARTS }) });
      await image.decode();
      pen.drawImage(image, left, 0);
      left += width;
    }
    Object.assign(pen, { fillStyle: theme["text-color"], font: `18px ${theme.font}`, textBaseline: "top" });
    const top = frame.charts.length ? CHARTS + EDGE / 2 : EDGE;
    this.lines(frame.sentence).forEach((line, i) => pen.fillText(line, EDGE, top + i * LINE));
    this.gif.add(pen.getImageData(0, 0, WIDTH, HEIGHT).data, seconds);
  }

  lines(sentence) {
    const lines = [""];
    for (const piece of sentence.match(/\p{sc=Han}\p{P}*\s*|[^\s\p{sc=Han}]+\s*/gu) ?? []) {
      if (this.pen.measureText(lines.at(-1) + piece).width > WIDTH - 2 * EDGE) lines.push("");
      lines[lines.length - 1] += piece;
    }
    return lines;
  }

  save() {
    const href = URL.createObjectURL(this.gif.file);
    element("a", { href, download: "mlscope_replay.gif" }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  }
}
