// What the page says about saving and progress.

import { byId, say } from "./config.js";

export function showStatus(state, count, reason) {
  byId("status").dataset.state = state;
  byId("status").textContent = say(state, { n: count, reason });
  byId("login").hidden = state !== "login";
}

export function showProgress(done, total) {
  byId("progress").textContent = say("progress", { done: done.toLocaleString(), total: Math.max(done, total).toLocaleString() });
}

export function showMessage(id, text) {
  Object.assign(byId(id), { textContent: text ?? "", hidden: !text });
}

/** In place of a next sheet. Without `text`, it goes away. */
export function showEnd(text, skipped = 0) {
  byId("end").hidden = !text;
  byId("end-text").textContent = text ?? "";
  byId("skipped")?.toggleAttribute("hidden", !skipped);
  if (text) byId("end").scrollIntoView({ block: "nearest" });
}
