// A Streamlit slider reports only on release. This follows it while it moves.
import { nextTask } from "./dom.js";
import { Track } from "./track.js";

const PATIENCE = 800; // milliseconds for which a picture may be behind a held slider, undimmed
const QUICK = 1; // lengths of a slider in a second. Above it, the eye follows only the main chart

export class SliderWatch {
  positions = {};
  moves = new MutationObserver(() => this.move());
  listeners = new AbortController();

  constructor(board) {
    this.board = board;
    const listen = (type, action) => addEventListener(type, action, { capture: true, signal: this.listeners.signal });
    listen("pointerdown", (event) => this.grab(event.target, true));
    listen("keydown", (event) => /^(Arrow|Page|Home|End)/.test(event.key) && this.grab(event.target, false));
    for (const end of ["pointerup", "pointercancel", "keyup"]) listen(end, () => this.held && this.release(this.held));
  }

  // The page has run. `committed` is its board for these positions, and `view` names all its other settings.
  update({ secret, view, sliders }, committed) {
    Object.assign(this, { secret, view, positions: sliders ?? {}, committed });
    if (!(this.held?.byPointer && this.held.name in this.positions)) return this.show(committed, true);
    this.takeTrack();
    this.follow();
  }

  grab(target, byPointer) {
    const name = Object.keys(this.positions).find((each) => target.closest?.(`.st-key-${each.replace(/[^\w-]/g, "-")}`));
    const input = name && target.closest(".stSlider")?.querySelector("input[type=range]");
    if (!input || (input === this.held?.input && !this.held.over)) return;
    this.held = { name, input, byPointer };
    this.moves.observe(input, { attributeFilter: ["aria-valuetext"] });
    this.takeTrack();
    // A press on the rail has not moved the slider yet, and its board must be asked for first.
    nextTask().then(() => this.follow());
  }

  // A slider's boards stay right for as long as nothing else changes.
  takeTrack() {
    const { name } = this.held;
    const id = JSON.stringify([this.view, name, { ...this.positions, [name]: null }]);
    if (this.track?.id !== id) this.track = new Track(id, name, () => this.follow());
    this.track.start(this.secret, this.positions[name], this.committed);
  }

  // Notes how quickly the slider moves, and whether it skips stops. Its first move counts as a slow one.
  move() {
    const { held } = this;
    const { value, min, max, step } = held.input;
    if (value === held.value) return;
    const [stride, seconds] = [Math.abs(value - held.value), performance.now() / 1000];
    const quick = stride / (max - min) > QUICK * (seconds - held.seconds);
    Object.assign(held, { value, seconds, quick, skipping: stride > 2.5 * step });
    this.follow();
  }

  follow() {
    if (!this.held) return;
    const { input, byPointer, skipping } = this.held;
    // A key's move runs the page at once, which may have shown a later board than the track began with.
    if (!byPointer && this.track.committed !== this.committed) {
      if (!(this.held.name in this.positions)) return;
      this.takeTrack();
    }
    const position = Number(input.value);
    this.track.fetch(position, input, skipping);
    const [at, content] = this.track.nearest(position);
    this.show(content, at === position);
  }

  show(content, exact) {
    const changed = content !== this.shown;
    if (changed) this.board.present((this.shown = content));
    if (exact || changed) {
      this.dimming = clearTimeout(this.dimming);
      this.board.root.classList.remove("behind");
    }
    if (!exact) this.dimming ??= setTimeout(() => this.board.root.classList.add("behind"), PATIENCE);
  }

  async release(held) {
    held.over = true;
    await nextTask(); // by then the slider has taken its last step, and another may be held
    if (this.held !== held) return;
    this.follow();
    // The last answer may still come before the page does.
    const { track, committed } = this;
    const position = Number(held.input.value);
    this.held = null;
    this.moves.disconnect();
    const content = await track.asked.get(position);
    if (content && !this.held && this.committed === committed) this.show(content, true);
  }

  destroy() {
    clearTimeout(this.dimming);
    this.held = null;
    this.moves.disconnect();
    this.listeners.abort();
  }
}
