// Streamlit changes the address in several steps, and can push a new page's query onto the old
// page's path. Only the first step after a gesture makes an entry for the back button.
if (!Object.hasOwn(history, "pushState")) {
  let gesture = false;
  for (const name of ["pointerup", "click", "keydown", "change"]) addEventListener(name, () => (gesture = true), true);
  history.pushState = (...entry) => {
    History.prototype[gesture ? "pushState" : "replaceState"].apply(history, entry);
    gesture = false;
  };
}
