// Connects keys and buttons to the editor.

import { byId, config } from "./config.js";
import * as dock from "./dock.js";
import { Editor } from "./editor.js";
import { csrfToken } from "./server.js";

const editor = new Editor();
const comment = byId("comment");

const actions = {
  accept: () => editor.accept(),
  undo: () => editor.undo(),
  skip: () => editor.skip(),
  rest: () => editor.selectRest(),
  escape: () => editor.dropSelection(),
  up: (event) => editor.move(-1, event.shiftKey),
  down: (event) => editor.move(1, event.shiftKey),
  notThis: () => config.notThis && editor.label(config.notThis.name),
  guidelines: () => byId("guidelines").showModal(),
  help: () => byId("help").showModal(),
  context: () => editor.current?.tokens && dock.toggleContext(editor.current).then(() => editor.render()),
  comment() {
    if (!editor.current || !dock.tool("comment")) return;
    comment.hidden = false;
    comment.focus();
  },
  span() {
    if (!editor.current || !dock.tool("span")) return;
    editor.editingSpan = !editor.editingSpan;
    editor.render();
    if (editor.editingSpan) dock.focusToken(editor.current.span[0]);
  },
};

const KEYS = {
  enter: "accept", u: "undo", s: "skip", r: "rest", x: "notThis", c: "comment", e: "span", g: "guidelines",
  "?": "help", " ": "context", escape: "escape", arrowup: "up", arrowdown: "down",
};

/** The character typed and then, for layouts such as French or Hebrew, the one at that place on a US keyboard. */
const namesOf = (event) => [event.key.toLowerCase(), event.code.match(/^(?:Digit|Numpad|Key)(.)$/)?.[1].toLowerCase()];

function inSpanEditor(event) {
  const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  if (!step || !editor.editingSpan) return false;
  const index = [...byId("sentence").children].indexOf(event.target);
  dock.focusToken(index + (editor.current.direction === "rtl" ? -step : step));
  return true;
}

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  const dialog = document.querySelector("dialog[open]");
  if (dialog) return KEYS[event.key.toLowerCase()] === dialog.id && dialog.close();
  if (event.target === comment) return ["Enter", "Escape"].includes(event.key) && comment.blur();
  if (event.target.matches("input, select")) return;
  if (event.target.matches("button, a") && ["Enter", " "].includes(event.key)) return;
  if (inSpanEditor(event)) return event.preventDefault();
  for (const name of namesOf(event)) {
    const label = editor.question.labels.find((each) => each.key === name);
    if (!label && !Object.hasOwn(KEYS, name)) continue;
    event.preventDefault();
    if (event.repeat && !name.startsWith("arrow")) return; // a held key would label lines unread
    return label ? editor.label(label.name) : actions[KEYS[name]](event);
  }
});

document.addEventListener("click", (event) => {
  const button = event.target.closest("[data-action], #labels button");
  if (event.detail) button?.blur(); // or Enter and Space would press it again
  actions[button?.dataset.action]?.(event);
});

comment.addEventListener("change", () => editor.amend({ comment: comment.value.trim() }));

byId("sort")?.addEventListener("change", ({ target }) => {
  target.blur();
  editor.sort(target.value);
});

byId("skipped")?.addEventListener("submit", ({ target }) => (target.csrfmiddlewaretoken.value = csrfToken()));

editor.start();
