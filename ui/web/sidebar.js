// Streamlit opens its sidebar in any wide window. On a phone in landscape, close it until the visitor opens it.
if (!window.watchingSidebar) {
  window.watchingSidebar = true;
  const low = matchMedia("(max-height: 480px)");
  let asked = false;
  addEventListener("click", (event) => (asked ||= !!event.target.closest?.("[data-testid=stExpandSidebarButton]")), true);
  const close = () => low.matches && !asked && document.querySelector("[data-testid=stSidebarCollapseButton] button")?.click();
  const view = document.querySelector(".stAppViewContainer");
  new MutationObserver(close).observe(view, { childList: true });
  new MutationObserver(close).observe(view, { subtree: true, attributeFilter: ["data-collapsed"] });
  low.addEventListener("change", close);
  close();
}
