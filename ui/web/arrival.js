// Puts a new visitor's downloads in the order that gives the first chart soonest.
// static_files.py adds this to the page, ahead of Streamlit's own script.
async function arrive(elementScripts, loadBoard) {
  const pause = (milliseconds) => new Promise((done) => setTimeout(done, milliseconds));
  const has = (selector) => document.querySelector(selector);
  const isDrawn = () =>
    has(".board[data-drawn]") ||
    (has('[data-test-script-state="notRunning"] .stMain .stElementContainer') &&
      !has("[data-testid=stSkeleton], .stBidiComponent:not(:has([data-drawn]))"));

  // The icon font would take 0.6 s of a slow network, so it comes last, unless the browser has it.
  async function delayIcons(rule) {
    const sheet = rule.parentStyleSheet;
    sheet.deleteRule([...sheet.cssRules].indexOf(rule));
    // Without the font an icon is its own name, such as "expand_more".
    const blank = document.head.appendChild(document.createElement("style"));
    blank.textContent = 'span[translate="no"]:is([aria-hidden], [role="img"]) { opacity: 0; max-width: 1em; overflow: hidden; }';
    const address = new URL(/url\("?([^")]+)/.exec(rule.cssText)[1], sheet.href);
    const cached = await fetch(address, { cache: "only-if-cached", mode: "same-origin" }).catch(() => null);
    while (!cached?.ok && !isDrawn()) await pause(200);
    while (blank.isConnected) {
      const font = new FontFace("Material Symbols Rounded", `url("${address}")`);
      await font.load().then(() => (document.fonts.add(font), blank.remove()), () => pause(3000));
    }
  }
  const rules = [...document.querySelector('link[href*="static/css/"]').sheet.cssRules];
  rules.filter((rule) => rule instanceof CSSFontFaceRule && rule.cssText.includes("Material Symbols")).forEach(delayIcons);

  // Streamlit would first try the page's own address as the server's.
  window.__streamlit ??= { BACKEND_BASE_URL: new URL(".", location).href };

  // Streamlit's script has the network to itself. All else loads while that script runs.
  const { src } = has("script[src*='static/js/']");
  await new Promise((done) => {
    const watch = new PerformanceObserver((list) => list.getEntriesByName(src).length && done(watch.disconnect()));
    watch.observe({ type: "resource", buffered: true });
  });
  loadBoard();
  document.fonts.load('1em "Source Sans"');
  for (const script of elementScripts) import(script);
}
