// Shows the grid that import_grid.py has written, and reports a click on a row or a new choice.
export default function ({ data, parentElement, setTriggerValue }) {
  let frame = parentElement.querySelector(".import-grid");
  if (!frame) {
    frame = parentElement.appendChild(document.createElement("div"));
    frame.className = "import-grid";
  }
  if (frame.written !== data.html) {
    const focused = frame.contains(document.activeElement) && document.activeElement.id;
    frame.innerHTML = frame.written = data.html;
    if (focused) document.getElementById(focused)?.focus({ preventScroll: true });
  }
  frame.dataset.drawn = "";
  frame.onclick = ({ target }) => {
    const row = target.closest("tr[data-row]");
    if (row && !String(getSelection())) setTriggerValue("edit", { row: Number(row.dataset.row) });
  };
  frame.onchange = ({ target }) =>
    setTriggerValue("edit", { column: Number(target.dataset.column), [target.name]: target.value });
}
