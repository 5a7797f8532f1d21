// The review page's keys. Each names its control in data-key, so a control that is not offered has no key.
addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.repeat) return;
  const override = document.querySelector("#override");
  if (event.target.matches("input, select, textarea")) {
    if (event.key === "Escape") event.target.blur();
    if (event.key === "Enter" && event.target === override?.elements.result) {
      event.preventDefault();
      override.elements.comment.focus();
    }
    return;
  }
  const key = event.key.toLowerCase();
  if (override && (key === "o" || key === "n")) {
    event.preventDefault();
    if (key === "n") override.elements.result.value = "not_applicable";
    override.elements[key === "n" ? "comment" : "result"].focus();
  } else {
    [...document.querySelectorAll("[data-key]")].find((control) => control.dataset.key === key)?.click();
  }
});
