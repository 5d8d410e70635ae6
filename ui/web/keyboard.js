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
