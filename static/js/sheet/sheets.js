// The lines that this page has been given, a sheet at a time, and how the next sheet is fetched.

import { config } from "./config.js";
import { post } from "./server.js";

const collator = new Intl.Collator(undefined, { sensitivity: "accent" });
const CONTEXTS = {
  left: (line) => line.tokens.slice(0, line.span[0]).reverse().join(" "),
  right: (line) => line.tokens.slice(line.span.at(-1) + 1).join(" "),
};

export const isOpen = (line) => !line.answers && !line.skipped;

export class Sheets {
  #lines = new Map();
  #after = 0;
  #fetching = null;
  all = [];
  order = "";

  constructor(outbox) {
    this.outbox = outbox;
  }

  line(id) {
    return this.#lines.get(id);
  }

  /** Group by expression, in the order of first appearance, and then sort by context if asked to. */
  arrange(sheet) {
    sheet.sort((a, b) => a.arrival - b.arrival);
    if (!sheet[0].tokens) return;
    const groups = [...new Set(sheet.map((line) => line.expression))];
    const context = CONTEXTS[this.order] ?? (() => "");
    sheet.sort((a, b) => groups.indexOf(a.expression) - groups.indexOf(b.expression) || collator.compare(context(a), context(b)));
  }

  /** Resolves to the server's answer. Its lines, if there are any, have become the last sheet. */
  fetch() {
    this.#fetching ??= this.#fetch().finally(() => (this.#fetching = null));
    return this.#fetching;
  }

  async #fetch() {
    const open = config.mode === "annotate" ? [...this.#lines.values()].filter(isOpen).map((line) => line.id) : [];
    const unsaved = this.outbox.waiting.map((save) => save.item);
    const answer = await post(config.lines, { on_screen: [...new Set([...open, ...unsaved])].slice(0, 5000), after: this.#after });
    this.#after = answer.lines.at(-1)?.id ?? this.#after;
    const sheet = answer.lines.filter((line) => !this.#lines.has(line.id));
    for (const line of sheet) {
      this.#lines.set(line.id, Object.assign(line, { arrival: this.#lines.size, sheet, milliseconds: 0 }));
    }
    if (sheet.length) this.all.push(sheet);
    return answer;
  }
}
