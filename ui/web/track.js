// The boards along one slider. It keeps those that it has seen, and asks for others before the slider reaches them.
import { ask } from "./live.js";

const SPREAD = 24; // boards fetched ahead, evenly along the slider
const AHEAD_AT_ONCE = 2; // so that a slow server is never flooded
const MOST_REFUSED = 3; // after this many, the slider waits for its release
const MOST_KEPT = 250;
const MOST_HELD = 2000; // array names in one request, as the server limits a request's size

export class Track {
  boards = new Map(); // by position
  asked = new Map(); // the answers that are on their way, by position
  waiting = { exact: 0, ahead: 0 };

  constructor(id, name, arrived) {
    Object.assign(this, { id, name, arrived });
  }

  // `committed` is the page's own board, with the slider at `home`.
  start(secret, home, committed) {
    Object.assign(this, { secret, home, committed, refused: { exact: [], ahead: [] } });
  }

  // The position and the board, of those at hand, that are closest to this position.
  nearest(position) {
    const known = [[this.home, this.committed], ...this.boards];
    return known.reduce((best, each) => (Math.abs(each[0] - position) < Math.abs(best[0] - position) ? each : best));
  }

  // Ask for the board at this position, then for its neighbours, and then for more along the whole slider.
  // A slider that is `skipping` stops has no use for the neighbours.
  fetch(position, { min, max, step }, skipping) {
    const missing = (at) => at !== this.home && !this.boards.has(at) && !this.asked.has(at);
    if (missing(position) && !this.waiting.exact && !this.tooSlow(position, "exact")) this.request(position, "exact");
    const [last, here] = [max, position].map((at) => Math.floor((at - min) / step + 1e-6));
    const spread = Array.from({ length: SPREAD + 1 }, (_, i) => Math.round((i * last) / SPREAD));
    spread.sort((a, b) => Math.abs(a - here) - Math.abs(b - here));
    for (const stop of [...(skipping ? [] : [here + 1, here - 1]), ...spread].filter((each) => each >= 0 && each <= last)) {
      const at = Number((Number(min) + stop * step).toFixed(12));
      if (missing(at) && this.waiting.ahead < AHEAD_AT_ONCE && !this.tooSlow(at, "exact") && !this.tooSlow(at, "ahead")) this.request(at, "ahead");
    }
  }

  // A board that took too long is not asked for again, nor are those beyond it, until the next press or run.
  tooSlow(position, kind) {
    const refused = this.refused[kind];
    return refused.length >= MOST_REFUSED || refused.some((at) => (position - at) * (at - this.home) >= 0);
  }

  async request(position, kind) {
    const { secret, name, refused, committed: { arrays } } = this;
    const held = Object.keys(arrays).slice(0, MOST_HELD);
    this.waiting[kind]++;
    this.asked.set(position, ask({ secret, name, position, held, ahead: kind === "ahead" }));
    const content = await this.asked.get(position);
    this.waiting[kind]--;
    this.asked.delete(position);
    if (content) {
      for (const each in content.arrays) content.arrays[each] ??= arrays[each];
      this.boards.set(position, content);
      if (this.boards.size > MOST_KEPT) this.boards.delete(this.boards.keys().next().value);
    } else refused[kind].push(position);
    this.arrived();
  }
}
