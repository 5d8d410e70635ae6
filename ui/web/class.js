// Shows the screens that the server pushes to a teacher or a student, and sends what they do.
// A request stays in the outbox until the server has stored it, so a lost connection loses nothing.
const REGIONS = ["banner", "head", "words", "control", "page", "tools", "menu"];
const SILENCE = 25_000; // milliseconds without a heartbeat, after which the connection counts as dead
const div = (className, ...children) => element("div", { className }, ...children);

export default function ({ data, parentElement, setTriggerValue }) {
  // A restarted server mounts this again, and the outbox must outlive that.
  const screen = ((window.classScreens ??= {})[JSON.stringify(data.greeting)] ??= new ClassScreen(data));
  screen.leave = (forget) => setTriggerValue("leave", { forget });
  parentElement.querySelectorAll(".class").forEach((other) => other === screen.root || other.remove());
  if (screen.root.parentNode !== parentElement) parentElement.append(screen.root);
  screen.connect();
}

class ClassScreen {
  state = {}; // the fields of Screen in member.py
  written = {}; // the HTML that each region shows
  outbox = []; // requests, of which only the first is ever in flight
  boards = new Map();
  serial = 0;
  failures = 0;

  constructor({ role, greeting, words }) {
    Object.assign(this, { role, greeting, texts: words });
    this.parts = Object.fromEntries([...REGIONS, "boards", "note", "status"].map((name) => [name, div(`class-${name}`)]));
    const { banner, head, words: said, control, page, tools, menu, boards, note, status } = this.parts;
    status.role = "status";
    if (role === "join") said.ariaLive = "polite";
    const [card, stage] = [div("class-card", head, said, control), div("class-stage", note, boards)];
    page.tabIndex = stage.tabIndex = 0;
    this.root = div(`class class-for-${role}`, banner, stage, card, page, status, div("class-foot", tools, menu));
    this.root.onclick = ({ target }) => this.click(target.closest("button[data-do]"));
    this.root.onchange = ({ target }) => this.change(target);
    this.root.oninput = ({ target }) => target.dataset.stops && this.slide(target, "look");
    this.root.onkeydown = nextCellOnEnter;
    // Replacing a button between its press and its release would lose the click.
    this.root.onpointerdown = ({ target }) => (this.held = target.closest("button, [type=range], [type=checkbox]"));
    for (const end of ["pointerup", "pointercancel"]) addEventListener(end, () => this.held && setTimeout(() => ((this.held = null), this.draw()), 50));
    addEventListener("keydown", (event) => this.followClicker(event), true);
    addEventListener("beforeunload", (event) => this.outbox.length && !this.gone && event.preventDefault());
    // A phone that wakes may hold a socket that died in its sleep.
    for (const sign of ["online", "visibilitychange"]) addEventListener(sign, () => Date.now() - this.heard > SILENCE / 2 && this.reconnect());
  }

  connect() {
    if (this.socket || this.gone || !(this.root.isConnected || this.outbox.length)) return;
    const socket = (this.socket = new WebSocket(new URL("live/class", document.baseURI).href.replace(/^http/, "ws")));
    socket.onopen = () => socket.send(JSON.stringify(this.greeting));
    socket.onmessage = ({ data }) => (this.restartWatchdog(), typeof data === "string" ? this.receive(JSON.parse(data)) : this.unpack(data));
    socket.onclose = () => this.reconnect(Math.min(300 * 2 ** this.failures++, 3000) * (0.5 + Math.random()));
    this.restartWatchdog();
  }

  restartWatchdog() {
    this.heard = Date.now();
    clearTimeout(this.watchdog);
    this.watchdog = setTimeout(() => this.reconnect(), SILENCE);
  }

  reconnect(delay = 0) {
    if (this.socket) Object.assign(this.socket, { onclose: null, onmessage: null }).close();
    clearTimeout(this.watchdog);
    this.socket = this.inFlight = null;
    this.online = false;
    this.showStatus();
    setTimeout(() => this.connect(), delay);
  }

  receive({ done, again, refusal, download, gone, ...changes }) {
    if (gone) return this.end(gone);
    Object.assign(this.state, changes);
    if (changes.layout) [this.online, this.failures] = [true, 0];
    if (done) [this.outbox, this.inFlight] = [this.outbox.filter(({ id }) => id !== done), null];
    if (again) setTimeout(() => ((this.inFlight = null), this.flush()), 2000);
    if (done || again || "place" in changes) this.notice = refusal;
    if (refusal && done) this.written.control = null;
    if (download) element("a", { download: download[0], href: URL.createObjectURL(new Blob([download[1]])) }).click();
    if ("place" in changes && changes.place !== this.place) [this.parts.page, this.parts.boards.parentNode].forEach((each) => (each.scrollTop = 0));
    this.draw();
    // A mark that was dragged in vain goes back to its place.
    if (done) for (const board of this.boards.values()) if (board.index !== undefined) board.show(board.index);
    if ("frame" in changes) this.showBoards();
    this.flush();
    if (!this.root.isConnected && !this.outbox.length) this.reconnect();
  }

  end(text) {
    [this.gone, this.outbox] = [true, []];
    this.reconnect();
    if (this.deleting) return this.leave(true);
    const close = element("button", { onclick: () => this.leave(true) }, this.texts.close);
    this.root.replaceChildren(div("class-page", div("message", element("p", {}, text), close)));
    Object.assign(this.root.dataset, { layout: "page", drawn: "" });
  }

  send(action, value) {
    // Only the latest position of a held slider matters.
    this.outbox = this.outbox.filter((each) => each.do !== "look" || each === this.inFlight);
    this.outbox.push({ id: ++this.serial, do: action, place: this.place, value });
    this.flush();
  }

  flush() {
    if (this.online && !this.inFlight && this.outbox.length) this.socket.send(JSON.stringify((this.inFlight = this.outbox[0])));
    this.showStatus();
  }

  showStatus() {
    const { texts, parts } = this;
    const unsent = this.outbox.some((each) => each.do !== "look");
    const trouble = this.state.problem || this.notice || (this.online ? "" : texts.offline);
    parts.status.textContent = trouble ? [trouble, unsent ? texts.unsent : ""].join(" ") : unsent ? texts.sending : "";
    parts.status.classList.toggle("trouble", !!trouble);
  }

  draw() {
    const { state, parts, root } = this;
    if (!state.layout || this.gone || (this.held && this.held.type !== "range")) return;
    if (state.place !== this.place) {
      // Leaving a cell sends what was typed in it, which belongs to the old step.
      parts.page.querySelector(".exercise :focus")?.blur();
      this.written.page = this.written.control = this.held = null;
    }
    this.place = state.place;
    Object.assign(root.dataset, { layout: state.layout, place: state.place, drawn: "" });
    root.classList.toggle("waiting", state.waiting);
    for (const name of REGIONS) {
      const busy = name === "control" && this.written.control !== null && (this.held || this.outbox.length);
      if (!busy && this.written[name] !== state[name]) this.write(parts[name], (this.written[name] = state[name]));
    }
    if (state.sheet) this.fillSheet(state.sheet);
  }

  write(region, html) {
    const nameOf = ({ dataset, value }) => dataset.name ?? `${dataset.do} ${dataset.value ?? value}`;
    const focused = region.contains(document.activeElement) && nameOf(document.activeElement);
    const open = region.querySelector("details")?.open;
    region.innerHTML = html;
    if (open) region.querySelector("details").open = true;
    [...region.querySelectorAll("[data-do]")].find((each) => nameOf(each) === focused)?.focus({ preventScroll: true });
  }

  // A cell takes the server's text, which may come from another device, unless it is being edited or sent.
  fillSheet(sheet) {
    for (const field of this.parts.page.querySelectorAll("[name]")) {
      const [stored = ""] = sheet.cells[field.name] ?? [];
      const pending = field === document.activeElement || this.outbox.some(({ value }) => value?.[0] === field.name);
      if (sheet.final || (field.stored !== stored && !pending)) field.value = stored;
      Object.assign(field, { stored, disabled: sheet.final });
    }
    showFeedback(this.parts.page, sheet);
  }

  async unpack(blob) {
    const latest = (this.unpacking = new Response(blob.stream().pipeThrough(new DecompressionStream("gzip"))).json());
    const [picture, { Board }] = await Promise.all([latest, boardModule()]);
    if (latest !== this.unpacking) return;
    Object.assign(this, { picture, Board });
    this.showBoards();
  }

  showBoards() {
    if (!this.picture) return;
    const wanted = new Map(this.picture.boards.map((data) => [`${data.key} ${!!data.replay}`, data]));
    this.parts.note.textContent = this.picture.note;
    for (const [name, board] of this.boards) {
      if (wanted.has(name)) continue;
      board.root.parentNode.remove();
      board.destroy();
      this.boards.delete(name);
    }
    [...wanted].forEach(([name, { key, replay, title, ...data }], order) => {
      if (!this.boards.has(name)) this.boards.set(name, new this.Board(this.parts.boards.appendChild(div(`class-board-${key}`))));
      const board = this.boards.get(name);
      board.root.parentNode.style.order = order;
      board.root.parentNode.dataset.title = data.main ? "" : title || "";
      const report = (kind, event) => {
        if (kind === "gesture") this.send(kind, [key, event]);
        else if (this.state.plays) this.send("move", [String(event.step)]);
      };
      board.receive({ ...data, replay: replay && { ...replay, step: this.state.frame ?? replay.step } }, report);
    });
  }

  click(button) {
    if (!button || (button.dataset.confirm && !confirm(button.dataset.confirm))) return;
    const [action, value] = [button.dataset.do, JSON.parse(button.dataset.value)];
    this.deleting = action === "delete";
    if (action === "leave") this.leave(value);
    else if (action === "copy") this.copy();
    else if (action === "due") this.send(action, [button.nextSibling.value, Intl.DateTimeFormat().resolvedOptions().timeZone]);
    else this.send(action, value);
  }

  // The key is never on the page. A teacher's is no link, since a projector would show it in the address bar.
  copy() {
    const { address, code, key } = this.greeting;
    const text = this.role === "class" ? `${code}-${key}` : `${address}?${new URLSearchParams({ code, key })}`;
    // navigator.clipboard would need HTTPS, which a classroom lacks.
    addEventListener("copy", (event) => (event.clipboardData.setData("text/plain", text), event.preventDefault()), { once: true });
    getSelection().selectAllChildren(this.parts.menu.querySelector("summary")); // Safari copies only with a selection
    if (document.execCommand("copy")) this.notice = this.texts.copied;
    getSelection().removeAllRanges();
    this.showStatus();
    setTimeout(() => this.notice === this.texts.copied && ((this.notice = ""), this.showStatus()), 3000);
  }

  change(field) {
    if (field.dataset.stops) this.slide(field, "move");
    else if (field.dataset.do === "go") this.send("go", Number(field.value));
    else if (field.dataset.do && field.type === "checkbox") this.send("move", [...field.closest("fieldset").querySelectorAll(":checked")].map((each) => each.value));
    else if (field.dataset.do) this.send("move", [field.value]);
    else if (field.closest(".exercise")) this.send("fill", [field.name, field.value]);
  }

  slide(slider, action) {
    const value = slider.dataset.stops.split(" ")[slider.value];
    slider.parentNode.querySelector("output").value = slider.ariaValueText = value;
    this.send(action, [value]);
  }

  // A presenter's clicker reveals, and then goes on.
  followClicker(event) {
    const button = { PageDown: ["[data-do=reveal]", "[data-name=next]"], PageUp: ["[data-name=back]"] }[event.key];
    if (!button || this.role !== "class" || !this.root.isConnected || this.root.querySelector(".roster")) return;
    event.preventDefault();
    event.stopImmediatePropagation();
    button.map((each) => this.parts.tools.querySelector(each)).find(Boolean)?.click();
  }
}
