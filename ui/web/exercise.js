// Shows the tables that exercise_screen.py has written, keeps what is typed, and shows the server's marks.
function load(name) {
  try {
    const { cells, keys } = JSON.parse(localStorage.getItem(name));
    return { cells: { ...cells }, keys: [...keys] };
  } catch {
    return { cells: {}, keys: [] };
  }
}

function save(name, work) {
  try {
    localStorage.setItem(name, JSON.stringify(work));
  } catch {
    // Storage can be full or blocked. The work then lasts until the page is loaded again.
  }
}

export default function ({ data, parentElement, setStateValue, setTriggerValue }) {
  const name = `mlscope exercise ${data.id}`;
  const sheet = parentElement.querySelector(".exercise") ?? parentElement.appendChild(element("div", { className: "exercise" }));
  const fresh = sheet.written !== data.id + data.html;
  const works = (window.exerciseWork ??= {});
  const work = (works[name] ??= load(name));
  const send = () => {
    save(name, work);
    setStateValue("work", structuredClone(work));
  };
  if (fresh) {
    sheet.written = data.id + data.html;
    sheet.innerHTML = data.html;
  }
  const fields = [...sheet.querySelectorAll("[name]")];
  const fill = () => fields.forEach((field) => (field.value = work.cells[field.name] ?? ""));
  const questions = [...sheet.querySelectorAll("[data-question]")];
  if (fresh) fill();
  // The server has no work after a visit to another page, or in a new session.
  if (!data.received && (Object.keys(work.cells).length || work.keys.length)) send();
  const replayButton = (cell) => {
    const button = element("button", { value: cell }, data.words.replay);
    button.dataset.action = "replay";
    return button;
  };
  showFeedback(sheet, data, replayButton);
  questions.forEach((each, index) => (each.querySelector("[data-action=key]").ariaExpanded = Boolean(data.keys[index])));
  sheet.dataset.drawn = "";

  sheet.oninput = ({ target }) => {
    work.cells[target.name] = target.value;
    save(name, work);
    showFeedback(sheet, data, replayButton);
  };
  sheet.onchange = send;
  sheet.onkeydown = nextCellOnEnter;
  sheet.onclick = ({ target }) => {
    const { action } = target.dataset;
    const question = target.closest("[data-question]");
    if (action === "replay") {
      const unsolved = question.querySelector("td:not([data-verdict=right]) > [name]");
      setTriggerValue("replay", target.value || (unsolved ?? question.querySelector("[name]")).name);
    } else if (action === "key") {
      const index = questions.indexOf(question);
      work.keys = work.keys.includes(index) ? work.keys.filter((each) => each !== index) : [...work.keys, index];
      send();
    } else if (action === "clear" && confirm(data.words.clear)) {
      Object.assign(work, { cells: {}, keys: [] });
      fill();
      send();
    }
  };
}
