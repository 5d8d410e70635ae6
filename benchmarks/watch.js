// Times one move in either app: from its event until the first view has taken its last change.
// A move is over when no request is open, the script is idle, and nothing has stirred for a while.
(() => {
  const QUIET = 60;
  const all = (selector) => [...document.querySelectorAll(selector)];
  const frame = () => new Promise(requestAnimationFrame);
  const painted = () => new Promise((done) => setTimeout(() => done(performance.now())));
  const net = (window.net = { sent: 0, open: 0, unanswered: false, stirred: 0, swallow: false });
  const stir = () => (net.stirred = performance.now());

  const send = WebSocket.prototype.send;
  const idle = () => document.querySelector('[data-test-script-state="notRunning"]');
  const heard = () => (net.heard = stir());
  const closed = () => (net.open--, stir());
  const ended = new MutationObserver(() => idle() && ((net.unanswered = false), stir()));
  ended.observe(document, { subtree: true, attributeFilter: ["data-test-script-state"] });
  WebSocket.prototype.send = function (message) {
    if (this.url.endsWith("/live")) {
      this.addEventListener("message", closed); // a held slider's socket: one reply to each message
      return net.open++, send.call(this, message);
    }
    if (net.swallow) return void (net.swallow = false);
    this.addEventListener("message", heard);
    Object.assign(net, { sent: net.sent + 1, unanswered: true, heard: Infinity });
    send.call(this, message);
  };
  const fetch = window.fetch;
  window.fetch = (...request) => (net.open++, fetch(...request).finally(closed));

  // A very short run can end before the page has shown that it began.
  const running = () => !idle() || (net.unanswered && performance.now() - net.heard < 500);
  // Plotly makes a new _fullLayout whenever it draws.
  const picture = (place) => [
    ...all(`${place} .js-plotly-plot`).map((chart) => chart._fullLayout),
    ...all(`${place} :is(.board-numbers, .board-words)`).map((words) => words.textContent),
  ];
  const moving = (each) => each.animationName === "working" && each.effect.getComputedTiming().progress > 0;
  const showsProgress = () => all(".st-key-progress .stProgress").length || document.getAnimations().some(moving);
  const draws = (place) => all(`${place} .board`).map((board) => board.dataset.drawn);
  const differ = (a, b) => a.length !== b.length || a.some((each, i) => each !== b[i]);
  const undrawn = () =>
    all(".stBidiComponent, .stPlotlyChart").some((each) => !each.querySelector("[data-drawn], .stPlotlyChart .main-svg"));

  async function follow(event, place, held, limit) {
    const look = () => ({ changed: picture(place), drawn: draws(place), rest: draws("") });
    const sent = net.sent;
    const start = await new Promise((done) => addEventListener(event, (e) => done(e.timeStamp), { once: true, capture: true }));
    const times = {};
    let before = look(), counted = sent, busy = false, still = 0;
    stir();
    while (performance.now() - start < limit) {
      await frame();
      const now = look(), wasBusy = busy, shown = showsProgress();
      busy = running() || net.open > 0 || undrawn();
      const news = Object.keys(now).filter((name) => differ(now[name], before[name]));
      before = now;
      const time = (await painted()) - start;
      for (const name of news) times[name] = time;
      if (!busy && (wasBusy || net.sent > counted)) (times.idle = time), (counted = net.sent);
      if (shown || news.includes("changed")) times.sign ??= time;
      if (busy || wasBusy || news.length) stir(), (still = 0);
      // Only a held slider may send nothing at all.
      if (++still > 3 && performance.now() - net.stirred > QUIET && (held || net.sent > sent)) {
        const trouble = document.querySelector(".stException, [data-testid=stAlertContentError]");
        return { ...times, trouble: trouble?.textContent.slice(0, 150) };
      }
    }
    return { changed: limit, sign: times.sign, trouble: "timed out" };
  }

  window.watchMove = (...how) => void (window.move = follow(...how));
})();
