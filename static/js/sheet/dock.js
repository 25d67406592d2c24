// The panel under the lines: the whole sentence, its context, the span editor and the labels.

import { spaceAfter, words } from "./concordance.js";
import { byId, config, element, say } from "./config.js";
import { post } from "./server.js";

export const tool = (action) => document.querySelector(`.tools [data-action="${action}"]`);

function spanEditor(line, onToggle) {
  return line.tokens.flatMap((token, index) => [
    element("button", { ariaPressed: String(line.span.includes(index)), onclick: () => onToggle(index) }, token),
    spaceAfter(line, index),
  ]);
}

function vote({ name, title, words: span, comment }) {
  const extra = [span && element("i", { dir: "auto" }, ` ${span}`), comment && element("bdi", {}, ` “${comment}”`)];
  return element("li", {}, element("span", { className: "quiet" }, `${name}: `), element("b", {}, title), ...extra.filter(Boolean));
}

/** Without `onToggle`, the sentence is plain text. */
export function showLine(line, onToggle) {
  const sentence = Object.assign(byId("sentence"), { dir: line?.direction ?? "auto", lang: line?.language ?? "" });
  if (line?.text) sentence.replaceChildren(element("mark", {}, line.expression), " ", element("bdi", {}, line.text));
  else if (!line?.tokens) sentence.replaceChildren(line?.expression ?? "");
  else sentence.replaceChildren(...(onToggle ? spanEditor(line, onToggle) : words(line, 0, line.tokens.length)));
  byId("votes").replaceChildren(...(line?.votes ?? []).map(vote));
  byId("comment").value = line?.comment ?? "";
  byId("comment").hidden = !line?.comment;
  tool("accept").hidden = !line?.suggestion;
  tool("span")?.setAttribute("aria-pressed", String(Boolean(onToggle)));
  showContext(line?.contextShown ? line.context : null);
  if (line?.reference) Object.assign(byId("after"), { textContent: say("reference", { text: line.reference }), hidden: false });
}

export function focusToken(index) {
  byId("sentence").children[index]?.focus();
}

export function showQuestion(question, selected, onLabel) {
  const title = config.questions.length > 1 ? question.title : "";
  byId("question").textContent = [selected ? say("selected", { n: selected }) : "", title].join(" ").trim();
  const button = ({ name, key, title, rubric }) =>
    element("button", { title: rubric, onclick: () => onLabel(name) }, element("kbd", {}, key.toUpperCase()), ` ${title}`);
  if (byId("labels").dataset.question === question.name) return; // rebuilding them would lose a quick second tap
  byId("labels").dataset.question = question.name;
  byId("labels").replaceChildren(...question.labels.map(button));
}

function showContext(context) {
  const meta = Object.entries(context?.meta ?? {}).map(([name, value]) => `${name}: ${value}`);
  const bare = context && !context.before.length && !context.after.length ? [say("noContext")] : [];
  const texts = { before: context?.before.join(" "), after: context?.after.join(" "), source: [...bare, ...meta].join(" · ") };
  for (const [id, text] of Object.entries(texts)) Object.assign(byId(id), { textContent: text ?? "", hidden: !text });
}

export async function toggleContext(line) {
  line.context ??= await post(config.context, { on_screen: [line.id] }).catch(() => null);
  line.contextShown = !line.contextShown;
}

export function showFeedback({ correct, expected, note }, line) {
  const hit = line?.tokens?.slice(Math.max(0, line.span[0] - 3), line.span.at(-1) + 4).join(" ") ?? line?.expression ?? "";
  const verdict = `${say(correct ? "correct" : "wrong", { label: expected })} ${note} `;
  Object.assign(byId("feedback"), { hidden: false, className: correct ? "right" : "wrong" });
  byId("feedback").replaceChildren(verdict, element("bdi", { className: "quiet" }, `(${hit})`));
}
