// What a person does on the sheet: moving, selecting, answering and undoing. Nothing here waits for the server.

import * as concordance from "./concordance.js";
import { byId, config, say } from "./config.js";
import * as dock from "./dock.js";
import { Outbox } from "./outbox.js";
import { isOpen, Sheets } from "./sheets.js";
import { showEnd, showMessage, showProgress, showStatus } from "./status.js";

const FETCH_AHEAD = 12; // open lines left; any earlier, and one annotator would hoard a small campaign
const RETRY = 2_000;
const fromQueue = config.mode === "annotate";

export class Editor {
  outbox = new Outbox({
    onStatus: showStatus,
    onReceipt: (receipt) => this.#received(receipt),
    onOtherTab: (save) => this.#apply(save),
  });
  sheets = new Sheets(this.outbox);
  sheet = [];
  current = null;
  selection = new Set();
  editingSpan = false;
  #partial = {};
  #history = [];
  #since = 0;
  #fetchedAhead = null;
  #done = 0;
  #total = 0;

  get question() {
    return config.questions[Object.keys(this.#partial).length];
  }

  async start() {
    await this.outbox.flush();
    await this.#nextSheet();
  }

  goTo(line) {
    if (this.current) this.current.milliseconds += performance.now() - this.#since;
    Object.assign(this, { current: line, editingSpan: false });
    this.#since = performance.now();
    this.#partial = {};
    if (line && line.sheet !== this.sheet) this.#show(line.sheet);
    if (line) showEnd(null);
    this.render();
  }

  render() {
    dock.showLine(this.current, this.editingSpan ? (index) => this.toggleToken(index) : null);
    dock.showQuestion(this.question, this.selection.size, (name) => this.label(name));
    concordance.highlight(this.sheet, this.current, this.selection);
  }

  sort(order) {
    this.sheets.order = order;
    if (!this.sheet.length) return;
    this.#show(this.sheet);
    this.goTo(this.sheet.find(isOpen) ?? this.sheet[0]);
  }

  move(step, extend = false) {
    const target = this.sheet[this.current ? this.sheet.indexOf(this.current) + step : this.sheet.length + step];
    if (extend) return target && this.#selectTo(target);
    this.selection.clear();
    const before = this.sheets.all[this.sheets.all.indexOf(this.sheet) - 1];
    if (target) this.goTo(target);
    else if (step < 0) this.goTo(before?.at(-1) ?? this.current);
    else if (this.current) this.#advance();
  }

  selectRest() {
    const alike = (line) => !line.tokens || line.expression === this.current?.expression;
    this.selection = new Set(this.sheet.filter((line) => isOpen(line) && alike(line)));
    this.render();
  }

  dropSelection() {
    this.selection.clear();
    this.goTo(this.current);
  }

  label(name) {
    if (!this.current) return;
    const final = name === config.notThis?.name;
    this.#partial = final ? { [config.questions[0].name]: name } : { ...this.#partial, [this.question.name]: name };
    if (!final && this.question) return this.render();
    const answers = this.#partial;
    this.#act((line, bulk) => this.#answer(line, answers, bulk));
  }

  accept() {
    const first = this.question === config.questions[0];
    if (this.current?.suggestion && first && !this.selection.size) this.label(this.current.suggestion.label);
  }

  skip() {
    if (!this.current) return;
    if (!fromQueue || this.current.qualifying || this.current.answers) return this.move(1);
    this.#act((line) => line.answers ? null : { item: line.id, action: "skip" });
  }

  undo() {
    if (Object.keys(this.#partial).length) return this.goTo(this.current);
    const earlier = this.#history.pop();
    if (!earlier) return;
    this.#save(earlier);
    this.selection.clear();
    this.goTo(this.sheets.line(earlier[0].item));
  }

  toggleToken(index) {
    const { span } = this.current;
    const changed = span.includes(index) ? span.filter((each) => each !== index) : [...span, index].sort((a, b) => a - b);
    if (changed.length) this.amend({ span: changed });
    dock.focusToken(index);
  }

  /** Change the current line's span or comment. It is saved with the answer, so at once if there is one. */
  amend(changes) {
    const line = this.current;
    const before = line.answers && this.#answer(line, line.answers);
    concordance.redraw(Object.assign(line, changes));
    if (before && !line.qualifying) {
      this.#history.push([before]);
      this.#save([this.#answer(line, line.answers)]);
    }
    this.render();
  }

  #answer(line, answers, bulk = line.bulk ?? false) {
    const milliseconds = bulk || !fromQueue ? null : Math.round(line.milliseconds);
    const { id: item, span, comment = "" } = line;
    return { item, action: "answer", answers, span, comment, bulk, milliseconds, saw_suggestion: !fromQueue || Boolean(line.suggestion) };
  }

  #act(saveFor) {
    this.goTo(this.current); // stops its clock
    const chosen = this.selection.size ? [...this.selection] : [this.current];
    const lines = chosen.filter((line) => !(line.qualifying && line.answers)); // there, the first answer counts
    const saves = lines.map((line) => saveFor(line, lines.length > 1)).filter(Boolean);
    const reverse = (line) => (line.answers ? this.#answer(line, line.answers) : { item: line.id, action: "withdraw" });
    if (saves.length && !this.current.qualifying) this.#history.push(saves.map((save) => reverse(this.sheets.line(save.item))));
    this.#save(saves);
    this.selection.clear();
    this.#advance();
  }

  #save(saves) {
    showMessage("problem", "");
    saves.forEach((save) => this.#apply(save));
    this.outbox.add(saves);
  }

  #apply({ item, action, answers, span, comment, bulk }) {
    const line = this.sheets.line(item);
    if (!line) return;
    this.#done += Boolean(answers) - Boolean(line.answers);
    Object.assign(line, { answers, bulk, skipped: action === "skip", surplus: false }, answers && { span, comment });
    concordance.redraw(line);
    showProgress(this.#done, this.#total);
  }

  #received({ item, surplus, error, feedback }) {
    const line = this.sheets.line(item);
    if (error) this.#apply({ item, action: "withdraw" });
    if (error) showMessage("problem", error);
    if (feedback) dock.showFeedback(feedback, line);
    if (line && (surplus || feedback)) concordance.redraw(Object.assign(line, { surplus, feedback }));
  }

  #selectTo(target) {
    const [from, to] = [this.current ?? target, target].map((line) => this.sheet.indexOf(line)).sort((a, b) => a - b);
    for (const line of this.sheet.slice(from, to + 1)) this.selection.add(line);
    this.goTo(target);
  }

  #show(sheet) {
    this.sheet = sheet;
    this.sheets.arrange(sheet);
    byId("dock").hidden = false;
    byId("main").scrollTop = 0;
    concordance.draw(sheet, (line, event) => {
      if (event.shiftKey) return this.#selectTo(line);
      if (event.ctrlKey || event.metaKey) this.selection.delete(line) || this.selection.add(line);
      else this.selection.clear();
      this.goTo(line);
    });
  }

  /** From the queue, a sheet is left only when it is finished. A list is simply read on. */
  #advance() {
    const later = this.sheet.slice(this.sheet.indexOf(this.current) + 1);
    const open = this.sheet.filter(isOpen);
    const last = this.sheet === this.sheets.all.at(-1);
    if (last && (fromQueue ? open : later).length <= FETCH_AHEAD && this.#fetchedAhead !== this.sheet) {
      this.#fetchedAhead = this.sheet;
      this.#fetch().catch(() => {}); // tried again when the sheet ends
    }
    const next = fromQueue ? (later.find(isOpen) ?? open[0]) : later[0];
    if (next) this.goTo(next);
    else this.#nextSheet();
  }

  #following() {
    const sheets = this.sheets.all.slice(this.sheets.all.indexOf(this.sheet) + 1);
    if (!fromQueue) return sheets[0]?.[0];
    const sheet = this.sheets.all.find((each) => each.some(isOpen));
    if (sheet) this.sheets.arrange(sheet);
    return sheet?.find(isOpen);
  }

  async #fetch() {
    const answer = await this.sheets.fetch();
    if ("total" in answer) [this.#done, this.#total] = [answer.done, answer.total];
    if (answer.lines.length) showMessage("notice", answer.notice);
    showProgress(this.#done, this.#total);
    return answer;
  }

  async #nextSheet() {
    if (this.#following()) return this.#enter();
    this.goTo(null);
    showEnd(say("loading"));
    try {
      // The server must know the last answers before it can say that there is nothing more, or that a round is passed.
      await Promise.all([this.outbox.flush(), this.#fetch()]);
      const answer = this.#following() ? null : await this.#fetch();
      if (this.current) return;
      if (this.#following()) return this.#enter();
      if (fromQueue) showProgress(this.#done, this.#done);
      showEnd(answer.end ?? say("loading"), answer.skipped);
      if (answer.end) return;
    } catch (trouble) {
      if (!trouble.state) throw trouble;
      byId("login").hidden = trouble.state !== "login";
      if (!this.current) showEnd(trouble.message || say(trouble.state === "login" ? "loginForMore" : "unreachable"));
    }
    setTimeout(() => this.current || this.#nextSheet(), RETRY);
  }

  #enter() {
    byId("login").hidden = byId("status").dataset.state !== "login";
    const line = this.#following();
    this.#show(line.sheet);
    this.goTo(fromQueue ? line : line.sheet[0]);
  }
}
