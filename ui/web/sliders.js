// A Streamlit slider reports only on release. This follows it while it moves,
// with one request in flight, so that a slow server is never flooded.
import { nextTask } from "./dom.js";

export class SliderWatch {
  positions = {};
  moves = new MutationObserver(() => this.report());
  listeners = new AbortController();

  // `follow` shows the board for a slider's position, and resolves to whether the server kept up.
  constructor(follow, restore) {
    Object.assign(this, { follow, restore });
    const listen = (type, action) => addEventListener(type, action, { capture: true, signal: this.listeners.signal });
    listen("pointerdown", (event) => this.grab(event.target, true));
    listen("keydown", (event) => /^(Arrow|Page|Home|End)/.test(event.key) && this.grab(event.target, false));
    for (const end of ["pointerup", "pointercancel", "keyup"]) listen(end, () => this.held && this.release(this.held));
  }

  // The page has run, and is showing the board for these positions.
  update(positions) {
    this.positions = positions ?? {};
    if (!this.held?.byPointer) return;
    Object.assign(this.held, { sent: this.positions[this.held.name], slow: false });
    this.report();
  }

  grab(target, byPointer) {
    const name = Object.keys(this.positions).find((each) => target.closest?.(`.st-key-${each.replace(/[^\w-]/g, "-")}`));
    const input = name && target.closest(".stSlider")?.querySelector("input[type=range]");
    if (!input || (input === this.held?.input && !this.held.over)) return;
    this.held = { name, input, byPointer, sent: Number(input.value) };
    this.moves.observe(input, { attributeFilter: ["aria-valuetext"] });
  }

  async report() {
    const held = this.held;
    if (!held || held.slow || this.waiting || Number(held.input.value) === held.sent) return;
    held.sent = Number(held.input.value);
    this.waiting = true;
    held.slow = !(await this.follow(held.name, held.sent));
    this.waiting = false;
    this.report();
  }

  async release(held) {
    held.over = true;
    await nextTask(); // by then the slider has taken its last step, and another may be held
    // Back where it started, the slider itself reports nothing.
    if (Number(held.input.value) === this.positions[held.name]) this.restore();
    if (this.held !== held) return;
    this.held = null;
    this.moves.disconnect();
  }

  destroy() {
    this.moves.disconnect();
    this.listeners.abort();
  }
}
