// Watches the charts of either app: it times one move, or counts the pictures of a sweep.
(() => {
  const QUIET = 50; // milliseconds in which nothing stirs, after which a move is over
  const all = (selector) => [...document.querySelectorAll(selector)];
  const frame = () => new Promise(requestAnimationFrame);
  // A task that is queued during a frame runs once that frame has been painted.
  const painted = () => new Promise((done) => setTimeout(() => done(performance.now())));
  const net = (window.net = { sent: 0, asked: [], unanswered: false, swallow: false });

  const send = WebSocket.prototype.send;
  const idle = () => document.querySelector('[data-test-script-state="notRunning"]');
  const heard = () => (net.heard = performance.now());
  const answered = () => net.asked.shift();
  const ended = new MutationObserver(() => idle() && (net.unanswered = false));
  ended.observe(document, { subtree: true, attributeFilter: ["data-test-script-state"] });
  WebSocket.prototype.send = function (message) {
    if (this.url.endsWith("/live")) {
      this.addEventListener("message", answered);
      net.asked.push(JSON.parse(message));
    } else {
      if (net.swallow) return void (net.swallow = false);
      this.addEventListener("message", heard);
      Object.assign(net, { sent: net.sent + 1, unanswered: true, heard: Infinity });
    }
    send.call(this, message);
  };

  // A very short run can end before the page has shown that it began.
  const running = () => !idle() || (net.unanswered && performance.now() - net.heard < 500);
  const awaited = (slider) => net.asked.some(({ ahead, position }) => !ahead || position === Number(slider?.value));
  const undrawn = () => all(".stBidiComponent, .stPlotlyChart").some((each) => !each.querySelector("[data-drawn], .stPlotlyChart .main-svg"));
  // Plotly makes a new _fullLayout whenever it draws, and MLScope has it draw only a figure that differs.
  const look = (place) => ({
    pictures: all(`${place} .js-plotly-plot`).map((chart) => chart._fullLayout),
    boards: all(`${place} .board`).map((board) => board.dataset.drawn),
  });
  const differ = (a, b) => a.length !== b.length || a.some((each, i) => each !== b[i]);

  // Calls `see` after each frame is painted, with the names of what changed in it, until it returns true.
  // A resize observer is the last script to run in a frame, so it sees what that frame paints.
  function watch(place, see) {
    let before = look(place), over = false;
    return new Promise(async (done) => {
      const last = new ResizeObserver(async () => {
        last.disconnect();
        const now = look(place);
        const news = Object.keys(now).filter((name) => differ(now[name], before[name]));
        before = now;
        const time = await painted();
        if (!over && (over = see(news, time))) done();
      });
      while (!over) await frame().then(() => last.observe(document.documentElement));
    });
  }

  // The milliseconds from `event` to the last new picture, the last new board, and the end of the work.
  async function move(event, place, slider, limit) {
    const sent = net.sent, times = {};
    let start, stirred, still = 0;
    addEventListener(event, ({ timeStamp }) => (stirred = start = timeStamp), { once: true, capture: true });
    await watch(place, (news, now) => {
      if (!start) return false;
      for (const name of news) times[name] = now - start;
      if (running() || awaited(slider) || undrawn() || news.length) [stirred, still, times.idle] = [now, 0, now - start];
      if (now - start > limit) return (times.pictures = limit);
      if (!slider && net.sent === sent && now - stirred > 3000) return true; // the gesture changed nothing
      // Only a held slider may leave the page without a run.
      return ++still > 2 && now - stirred > QUIET && (slider || net.sent > sent);
    });
    const trouble = document.querySelector(".stException");
    if (trouble) throw new Error(trouble.textContent);
    return times;
  }

  window.watchMove = (event, place, held, limit) => void (window.move = move(event, place, held && document.querySelector(held), limit));
  window.watchSweep = (place) => {
    const counts = (window.sweep = { pictures: 0, boards: 0, blank: 0 });
    watch(place, (news) => {
      // A chart that only catches up with the board, perhaps out of sight, is no new picture.
      if (news.includes("boards")) for (const name of news) counts[name]++;
      if (!document.querySelector(`${place} .js-plotly-plot .main-svg`)) counts.blank++;
      return counts !== window.sweep;
    });
  };
})();
