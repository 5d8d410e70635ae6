// Fetches all that a board needs, side by side, and gives its module. It tries until it succeeds.
async function loadBoard(folder, plotly) {
  const at = (path) => new URL(path, document.baseURI).href;
  const load = (tag, properties) =>
    new Promise((onload, fail) => {
      const node = Object.assign(document.createElement(tag), { ...properties, onload, onerror: () => fail(node.remove()) });
      document.head.append(node);
    });
  const retry = (get, attempt = 0) =>
    get(attempt).catch(async () => {
      await new Promise((done) => setTimeout(done, Math.min(250 * 2 ** attempt, 5000)));
      return retry(get, attempt + 1);
    });
  const [board] = await Promise.all([
    // A browser remembers a module that failed, so each attempt uses another name for the folder.
    retry((attempt) => import(at(`${folder}-${attempt}/board.js`))),
    retry(() => load("script", { src: at(plotly) })),
    retry(() => load("link", { rel: "stylesheet", href: at(`${folder}/board.css`) })),
  ]);
  return board;
}
