// Small behaviours that any page can ask for with a data attribute.

document.addEventListener("click", (event) => {
  const button = event.target.closest("[data-confirm], [data-copy], [data-tick]");
  if (button?.dataset.tick) for (const box of document.getElementsByName(button.dataset.tick)) box.checked = true;
  if (button?.dataset.confirm && !confirm(button.dataset.confirm)) event.preventDefault();
  if (button?.dataset.copy) {
    // The clipboard interface needs HTTPS, which a server on the local network lacks.
    document.getElementById(button.dataset.copy).select();
    if (document.execCommand("copy")) button.textContent = button.dataset.done;
  }
});

document.addEventListener("change", (event) => event.target.closest("form[data-autosubmit]")?.requestSubmit());

// A key presses the button, or enters the box, that names it.
document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.repeat) return;
  if (event.target.matches("input, select, textarea")) return event.key === "Escape" && event.target.blur();
  const names = [event.key.toLowerCase(), event.code.replace("Key", "").toLowerCase()];
  const target = names.map((name) => document.querySelector(`[data-key="${CSS.escape(name)}"]`)).find(Boolean);
  if (!target) return;
  event.preventDefault();
  target.matches("input") ? target.focus() : target.click();
});
