// Fetches all that a board needs, side by side, and gives its module.
async function loadBoard(folder, plotly) {
  const at = (path) => new URL(path, document.baseURI).href;
  const load = (tag, properties) =>
    new Promise((onload, onerror) =>
      document.head.append(Object.assign(document.createElement(tag), { ...properties, onload, onerror })),
    );
  const [board] = await Promise.all([
    import(at(`${folder}/board.js`)),
    load("script", { src: at(plotly) }),
    load("link", { rel: "stylesheet", href: at(`${folder}/board.css`) }),
  ]);
  return board;
}
