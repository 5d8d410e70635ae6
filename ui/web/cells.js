// An exercise's cells, on the Exercises page and in a class. A component joins this file to dom.js and its own.
const LISTED = 3; // mistakes under a question

// Shows what `feedback` in exercise_screen.py returns. A mark counts only while its cell holds the text that was marked.
function showFeedback(sheet, { cells, keys, score }, afterMistake = () => "") {
  sheet.querySelectorAll("[data-question]").forEach((question, index) => {
    const mistakes = [];
    for (const field of question.querySelectorAll("[name]")) {
      const mark = cells[field.name];
      const [, verdict = "", advice] = mark?.[0] === field.value ? mark : [];
      field.parentElement.dataset.verdict = verdict;
      field.ariaInvalid = Boolean(advice);
      if (advice) mistakes.push([field.name, `${field.ariaLabel}: ${advice} `]);
    }
    const [list, key] = [question.querySelector("ul"), question.querySelector(".key")];
    if (key.written !== keys[index]) key.innerHTML = key.written = keys[index];
    // Replacing a button between its press and its release would lose the click.
    if (list.written === String(mistakes)) return;
    list.written = String(mistakes);
    list.replaceChildren(...mistakes.slice(0, LISTED).map(([cell, text]) => element("li", {}, text, afterMistake(cell))));
  });
  // A screen reader reads the score out whenever it is written.
  const status = sheet.querySelector("[role=status]");
  if (status.textContent !== score) status.textContent = score;
}

function nextCellOnEnter(event) {
  const { key, target, isComposing } = event;
  if (key !== "Enter" || isComposing || !target.matches(".exercise input")) return;
  event.preventDefault(); // or the same key would open a menu in the next cell
  const fields = [...target.closest(".exercise").querySelectorAll("[name]")];
  target.blur();
  fields[fields.indexOf(target) + 1]?.focus();
}
