// Draws a sheet's lines, aligned on the expression.

import { byId, config, element, say } from "./config.js";

export function titleOf(question, name) {
  return [...question.labels, config.notThis].find((label) => label?.name === name)?.title;
}

export const spaceAfter = (line, index) => (line.glued.includes(index) ? "" : " ");

/** The tokens from `start` up to `end`, with those of the span marked. */
export function words(line, start, end) {
  return line.tokens.slice(start, end).flatMap((token, offset) => {
    const index = start + offset;
    const word = line.span.includes(index) ? element("mark", {}, token) : token;
    return index < end - 1 ? [word, spaceAfter(line, index)] : [word];
  });
}

function text(line) {
  if (line.text) return element("div", { className: "kwic", dir: "auto" }, element("mark", {}, line.expression), " ", line.text);
  if (!line.tokens) return element("div", { className: "kwic", dir: "auto", lang: line.language }, line.expression);
  const [first, end] = [line.span[0], line.span.at(-1) + 1];
  const near = 40; // more than a column can show
  const part = (className, start, stop) => {
    const space = stop ? spaceAfter(line, stop - 1) : ""; // it shows only on a narrow screen, where the parts run on
    return element("span", { className }, element("span", {}, ...words(line, start, stop), space));
  };
  return element(
    "div",
    { className: "kwic", dir: line.direction, lang: line.language },
    part("left", Math.max(0, first - near), first),
    part("hit", first, end),
    part("right", end, Math.min(line.tokens.length, end + near)),
  );
}

function note(line) {
  if (line.answers) {
    const titles = config.questions.map((question) => titleOf(question, line.answers[question.name])).filter(Boolean);
    const verdict = line.feedback ? (line.feedback.correct ? "✓ " : "✗ ") : "";
    return [`${verdict}${titles.join(" · ")}${line.comment ? " ✎" : ""}${line.surplus ? `, ${say("surplus")}` : ""}`];
  }
  if (line.skipped) return [say("skipped")];
  if (line.votes) return [line.votes.map((vote) => vote.title).join(" / ")];
  if (!line.suggestion) return [];
  const label = titleOf(config.questions[0], line.suggestion.label);
  return [element("span", { className: "prefix" }, `${say("model")} `), `${label} ${Math.round(100 * line.suggestion.confidence)}%`];
}

export function redraw(line) {
  if (!line.node) return;
  const aside = element("span", { className: "note" }, ...note(line));
  aside.title = aside.textContent;
  line.node.classList.toggle("answered", Boolean(line.answers));
  line.node.replaceChildren(text(line), aside);
}

export function draw(sheet, onClick) {
  const nodes = sheet.flatMap((line, index) => {
    line.node = element("div", { className: "line", onclick: (event) => onClick(line, event) });
    redraw(line);
    const opens = line.tokens && line.expression !== sheet[index - 1]?.expression;
    return opens ? [element("h2", { dir: "auto" }, line.expression), line.node] : [line.node];
  });
  byId("lines").replaceChildren(...nodes);
}

export function highlight(sheet, current, selection) {
  for (const line of sheet) {
    line.node.ariaCurrent = String(line === current);
    line.node.classList.toggle("selected", selection.has(line));
  }
  current?.node.scrollIntoView({ block: "nearest" });
}
