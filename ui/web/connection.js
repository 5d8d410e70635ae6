// Dims the pictures and delays downloads while the page has not caught up with its controls.
// After a reconnect it runs the page again, which Streamlit does not.
if (!window.watchingConnection) {
  window.watchingConnection = true;
  const PATIENCE = 800; // milliseconds before a picture is dimmed
  const RERUN = 0x5a; // the first byte of Streamlit's request to run the page
  const app = document.querySelector(".stApp");
  const marks = document.documentElement.classList;
  const sleep = (milliseconds) => new Promise((done) => setTimeout(done, milliseconds));
  const connected = () => app.dataset.testConnectionState === "CONNECTED";
  // A network in training runs the page over and over, and every picture is current.
  const running = () => app.dataset.testScriptState !== "notRunning" && !app.querySelector(".growing");
  let askedAt, silentSince, heardAt, mustRerun, catchingUp, dropped;

  // Without a connection a slider ignores its release, yet stays where it was dropped.
  for (const end of ["pointerup", "pointercancel"]) {
    addEventListener(end, () => connected() || (dropped = app.querySelector(".stSlider [data-dragging]")), true);
  }
  const rerun = (button) => {
    for (const type of ["pointerdown", "pointerup"]) dropped?.dispatchEvent(new PointerEvent(type, { bubbles: true }));
    mustRerun = dropped = null;
    button.click();
  };

  const catchUp = async () => {
    // Streamlit takes a moment to show that a run has begun.
    while (silentSince || mustRerun || running() || heardAt + 150 > Date.now()) {
      const button = mustRerun && connected() && app.querySelector(".st-key-reconnected button:enabled");
      if (button) rerun(button);
      marks.toggle("server-silent", Date.now() - silentSince > PATIENCE);
      if (Date.now() - askedAt > PATIENCE) marks.add("server-slow");
      await sleep(50);
    }
    marks.remove("server-silent", "server-slow");
    catchingUp = null;
  };
  const fallBehind = () => {
    askedAt = Date.now();
    silentSince ??= askedAt;
    catchingUp ??= catchUp();
  };
  const hear = () => ((silentSince = undefined), (heardAt = Date.now()));

  const send = WebSocket.prototype.send;
  WebSocket.prototype.send = function (message) {
    if (message[0] === RERUN) {
      this.addEventListener("message", hear, { once: true });
      fallBehind();
    }
    send.call(this, message);
  };
  new MutationObserver(() => {
    if (connected()) return;
    mustRerun = true;
    fallBehind();
  }).observe(app, { attributeFilter: ["data-test-connection-state"] });

  // A typed value is sent only when its field is left, so the button still belongs to the old one.
  const held = new Set();
  const holdClick = async (event) => {
    const button = event.target.closest?.(".stDownloadButton button, .st-key-exercise_row a");
    if (!button || !event.isTrusted || event.ctrlKey || event.metaKey) return;
    event.stopPropagation();
    event.preventDefault();
    if (held.has(button)) return;
    held.add(button);
    const key = /st-key-\S+/.exec(button.closest("[class*=st-key-]").className);
    if (document.activeElement.matches("input, textarea")) document.activeElement.blur();
    await sleep(50);
    await catchingUp;
    held.delete(button);
    (button.isConnected ? button : document.querySelector(`.${key} ${button.localName}`))?.click();
  };
  addEventListener("click", holdClick, true);
}
