// Small behaviours that any page can ask for with a data attribute.

document.addEventListener("click", (event) => {
  const button = event.target.closest("[data-confirm], [data-copy]");
  if (button?.dataset.confirm && !confirm(button.dataset.confirm)) event.preventDefault();
  if (button?.dataset.copy) {
    // The clipboard interface needs HTTPS, which a server on the local network lacks.
    document.getElementById(button.dataset.copy).select();
    if (document.execCommand("copy")) button.textContent = button.dataset.done;
  }
});

document.addEventListener("change", (event) => event.target.closest("form[data-autosubmit]")?.requestSubmit());
