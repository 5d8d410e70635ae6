// Shows the tables that exercise_screen.py has written, keeps what is typed, and shows the server's marks.
const LISTED = 3; // mistakes under a question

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

function showMarks(question, { marks, words }) {
  const mistakes = [];
  for (const field of question.querySelectorAll("[name]")) {
    const [typed, verdict, advice] = marks[field.name] ?? [];
    const current = typed === field.value;
    field.parentElement.dataset.verdict = current ? verdict : "";
    field.ariaInvalid = current && verdict !== "right";
    if (current && advice) mistakes.push([field.name, `${field.getAttribute("aria-label")}: ${advice} `]);
  }
  const list = question.querySelector("ul");
  // Replacing a button between its press and its release would lose the click.
  if (list.written === String(mistakes)) return;
  list.written = String(mistakes);
  list.replaceChildren();
  for (const [cell, text] of mistakes.slice(0, LISTED)) {
    const button = Object.assign(document.createElement("button"), { textContent: words.replay, value: cell });
    button.dataset.action = "replay";
    list.appendChild(document.createElement("li")).append(text, button);
  }
}

export default function ({ data, parentElement, setStateValue, setTriggerValue }) {
  const name = `mlscope exercise ${data.id}`;
  const sheet =
    parentElement.querySelector(".exercise") ??
    parentElement.appendChild(Object.assign(document.createElement("div"), { className: "exercise" }));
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
  for (const [index, question] of questions.entries()) {
    showMarks(question, data);
    question.querySelector(".key").innerHTML = data.keys[index];
    question.querySelector("[data-action=key]").ariaExpanded = Boolean(data.keys[index]);
  }
  sheet.querySelector("[role=status]").textContent = data.score;
  sheet.dataset.drawn = "";

  sheet.oninput = ({ target }) => {
    work.cells[target.name] = target.value;
    save(name, work);
    showMarks(target.closest("[data-question]"), data);
  };
  sheet.onchange = send;
  sheet.onkeydown = ({ key, target, isComposing }) => {
    if (key !== "Enter" || isComposing || !target.matches("input")) return;
    target.blur();
    fields[fields.indexOf(target) + 1]?.focus();
  };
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
