// Mends what Dash's widgets tell a screen reader. They take no ARIA properties from Python.
window.smoothscope.mendWidgets = () => {
  function mend(region) {
    const each = (selector, change) => region.querySelectorAll(selector).forEach(change);
    const labelOf = (widget) => `${widget.closest("[data-control]").dataset.control}-label`;

    // Native radio buttons and checkboxes say more without the list box wrapped round them.
    each(":is(.buttons, .switch) :is([role], [aria-selected])", (wrapper) => {
      wrapper.removeAttribute("role");
      wrapper.removeAttribute("aria-selected");
    });
    each(window.smoothscope.dash.unlabelledWidgets, (widget) => {
      widget.removeAttribute("aria-hidden");
      widget.setAttribute("aria-labelledby", labelOf(widget));
    });
  }

  for (const region of document.querySelectorAll("aside, #toolbar")) {
    const changes = { childList: true, subtree: true, attributeFilter: ["aria-selected"] };
    new MutationObserver(() => mend(region)).observe(region, changes);
    mend(region);
  }
};
