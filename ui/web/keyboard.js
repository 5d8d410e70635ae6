// The page's own keys, and where the focus goes after a lesson's button is pressed.
if (!window.watchingKeys) {
  window.watchingKeys = true;
  const TYPING = "textarea, [contenteditable], input:not([type=range], [type=checkbox])";
  const CONTROL = ".st-key-lesson_control :is(input, button:not([aria-label]))";
  // After each button, the first of these that is on the page.
  const ONWARD = {
    "[class*=st-key-lesson_choice_]": [CONTROL, ".player-forward", ".st-key-lesson_move button", ".st-key-lesson_head a"],
    ".st-key-lesson_move": [".st-key-lesson_head a"],
  };

  addEventListener("keydown", (event) => {
    if (event.key?.toLowerCase() !== "q" || event.ctrlKey || event.metaKey || event.altKey) return;
    if (!event.target.closest?.(TYPING)) document.querySelector(".st-key-qr button")?.click();
  });

  // In Present, a clicker goes from step to step. A replay that is the step's control runs to its end first.
  const TURNS = { PageDown: [".st-key-lesson_next a, .st-key-recap .st-key-course_next a", "max"], PageUp: [".st-key-lesson_back a", "min"] };
  addEventListener("keydown", (event) => {
    const [link, end] = TURNS[event.key] ?? [];
    const card = document.querySelector(".st-key-lesson_head, .st-key-recap");
    if (!link || !card || event.ctrlKey || event.metaKey || event.altKey) return;
    if (new URLSearchParams(location.search).get("projector") !== "true") return;
    const player = getComputedStyle(card).getPropertyValue("--clicker").trim() === "player" && document.querySelector(".player input");
    if (player && player.value !== player[end]) return;
    event.preventDefault();
    event.stopImmediatePropagation(); // or the player, or a slider with the focus, would move too
    document.querySelector(link)?.click();
  }, true);

  addEventListener("click", (event) => {
    const pressed = Object.keys(ONWARD).find((each) => event.target.closest?.(`${each} button`));
    if (!pressed) return;
    const words = document.querySelector(".st-key-lesson_body");
    const asked = words.textContent;
    words.ariaLive = "polite";
    const answered = new MutationObserver(() => {
      if (words.textContent === asked) return;
      answered.disconnect();
      const next = ONWARD[pressed].map((each) => document.querySelector(each)).find(Boolean);
      // On a touch screen, a field with the focus would raise the keyboard over the picture.
      if (!(next?.matches(TYPING) && matchMedia("(pointer: coarse)").matches)) next?.focus({ preventScroll: true });
    });
    answered.observe(words, { subtree: true, childList: true, characterData: true });
  }, true);
}
