// Plays frames that the browser already holds. The server is told only the step at which it stops.
import { element, nextTask } from "./dom.js";
import { Film } from "./film.js";

const SPEEDS = [0.5, 1, 2, 5, 10, 30, 60]; // frames a second
// Each key's move, and the elements in which that key already does something else. A presenter's clicker sends Page Up and Page Down.
const ARROWS_BUSY = "input:not([type=checkbox]), textarea, select, [role=tab], [role=radio], [contenteditable], canvas";
const PAGES_BUSY = "textarea, [role=dialog], [role=combobox][aria-expanded=true], canvas";
const KEYS = { ArrowLeft: [-1, ARROWS_BUSY], ArrowRight: [1, ARROWS_BUSY], PageUp: [-1, PAGES_BUSY], PageDown: [1, PAGES_BUSY] };

export class Player {
  step = 0;
  listeners = new AbortController();

  constructor(board, report) {
    Object.assign(this, { board, report });
    const button = (name, sign, onclick) =>
      (this[name] = element("button", { className: `player-${name}`, onclick }, sign));
    this.scrub = element("input", { type: "range", min: 0, oninput: () => this.jump(+this.scrub.value) });
    this.place = element("span", { className: "player-place" });
    this.speed = element("select", {}, ...SPEEDS.map((value) => element("option", { value }, `${value}/s`)));
    this.speed.onchange = () => (this.speedChosen = true);
    board.root.classList.add("replay");
    board.root.prepend(
      element(
        "div",
        { className: "player" },
        button("back", "‹", () => this.jump(this.step - 1)),
        button("toggle", "", () => (this.playing ? this.jump(this.step) : this.play())),
        button("forward", "›", () => this.jump(this.step + 1)),
        this.scrub,
        this.place,
        this.speed,
        button("code", "", () => this.showCode(!board.showsCode)),
      ),
    );
    const early = { capture: true, signal: this.listeners.signal };
    addEventListener("keydown", (event) => this.press(event), early);
    // A late report of this replay's step would land in the lesson's next one.
    addEventListener("click", (event) => event.target.closest?.(".st-key-lesson a") && clearTimeout(this.settling), early);
    addEventListener("click", (event) => event.target.closest?.(".st-key-save_gif button") && this.record(event), early);
  }

  showCode(on) {
    this.code.ariaPressed = this.board.showsCode = on;
    this.board.show(this.step);
  }

  update({ id, step, words }, frames) {
    const count = frames.length;
    Object.assign(this, { words, frames });
    Object.assign(this.code, { textContent: words.code, hidden: !frames.some((frame) => frame.code.length), ariaPressed: this.board.showsCode });
    const labels = { back: words.back, forward: words.forward, scrub: words.step, speed: words.speed };
    for (const [name, label] of Object.entries(labels)) this[name].title = this[name].ariaLabel = label;
    // The server sends back the step that we reported. Ignore it, as the visitor may have moved on.
    const echo = id === this.id && step === this.reported;
    // Play slowly if there are few steps, or tables to read.
    const slow = count <= 25 || frames[2].tables.length > 0;
    if (id !== this.id && !this.speedChosen) this.speed.value = slow ? 1 : count > 60 ? 10 : 2;
    Object.assign(this, { id, count, reported: step });
    this.scrub.max = count - 1;
    if (!echo) this.playing = null;
    this.go(echo ? this.step : step);
  }

  press(event) {
    const [move, busy] = KEYS[event.key] ?? [];
    if (!move || event.altKey || event.ctrlKey || event.metaKey || event.target.closest?.(busy)) return;
    event.preventDefault();
    event.stopPropagation(); // or a slider with the focus would move too
    this.jump(this.step + move);
  }

  go(step) {
    this.step = Math.max(0, Math.min(step, this.count - 1));
    this.scrub.value = this.step;
    this.place.textContent = `${this.step} / ${this.count - 1}`;
    this.toggle.textContent = this.playing ? this.words.pause : this.words.play;
    return this.board.show(this.step);
  }

  jump(step) {
    this.playing = null;
    this.go(step);
    clearTimeout(this.settling);
    this.settling = setTimeout(() => {
      if (this.playing || this.step === this.reported) return;
      this.reported = this.step;
      this.report({ id: this.id, step: this.step });
    }, 300);
  }

  async play() {
    const run = (this.playing = {});
    await this.go(this.step === this.count - 1 ? 0 : this.step);
    let due = performance.now();
    while (this.playing === run && this.step < this.count - 1) {
      due = Math.max(due + 1000 / this.speed.value, performance.now() - 20);
      do await new Promise(requestAnimationFrame);
      while (this.playing === run && performance.now() < due - 8);
      if (this.playing === run) await this.go(this.step + 1);
    }
    if (this.playing === run) this.jump(this.step);
  }

  // Plays once from the start, and saves what it showed. Any use of the player stops it.
  async record(click) {
    click.stopPropagation();
    const [run, from, film] = [(this.playing = {}), this.step, new Film()];
    for (const [step, frame] of this.frames.entries()) {
      await this.go(step);
      while (this.board.drawing) await nextTask(10);
      await film.add(this.board, frame, step === this.count - 1 ? 3 : 1 / this.speed.value);
      if (this.playing !== run) return;
    }
    film.save();
    this.jump(from);
  }

  destroy() {
    this.playing = null;
    clearTimeout(this.settling);
    this.listeners.abort();
  }
}
