// Every save waits in the browser until the server has confirmed it.
//
// Each has a key of its own in localStorage, so two tabs never overwrite each other's. Any tab sends all that are
// waiting, oldest first, and the id of a save makes a repeat harmless.

import { config } from "./config.js";
import { post } from "./server.js";

const PREFIX = `idiomine:${config.owner}:`;
const BATCH = 100;
const RETRY = 2_000;

// crypto.randomUUID needs HTTPS, which a server on the local network lacks.
const newId = () => Array.from(crypto.getRandomValues(new Uint8Array(16)), (byte) => byte.toString(16).padStart(2, "0")).join("");

export class Outbox {
  #unstored = new Map(); // what a full localStorage refused
  #sending = null;
  #retry = 0;
  #trouble = null;

  constructor({ onStatus, onReceipt, onOtherTab }) {
    Object.assign(this, { onStatus, onReceipt });
    addEventListener("online", () => this.flush());
    addEventListener("focus", () => this.flush());
    addEventListener("storage", ({ key, newValue }) => {
      if (!key?.startsWith(PREFIX)) return;
      if (newValue) onOtherTab(JSON.parse(newValue));
      this.#report();
      this.#later(); // in case the other tab closes first
    });
    addEventListener("beforeunload", (event) => this.#unstored.size && event.preventDefault());
  }

  get waiting() {
    const keys = Object.keys(localStorage).filter((key) => key.startsWith(PREFIX));
    const stored = keys.map((key) => JSON.parse(localStorage.getItem(key))).filter(Boolean);
    return [...stored, ...this.#unstored.values()].sort((a, b) => a.order - b.order);
  }

  add(saves) {
    let order = Math.max(Date.now(), this.waiting.at(-1)?.order ?? 0);
    for (const fields of saves) {
      const save = { ...fields, id: newId(), order: ++order };
      try {
        localStorage.setItem(PREFIX + save.id, JSON.stringify(save));
      } catch {
        this.#unstored.set(save.id, save);
      }
    }
    this.flush();
  }

  /** Resolves when everything is saved, or when an attempt has failed and the next is scheduled. */
  flush() {
    this.#report();
    this.#sending ??= this.#send().finally(() => {
      this.#sending = null;
      this.#report();
      if (this.waiting.length) this.#later();
    });
    return this.#sending;
  }

  async #send() {
    try {
      for (let saves; (saves = this.waiting.slice(0, BATCH)).length; ) {
        const { receipts } = await post(config.save, { saves });
        this.#trouble = null;
        for (const save of saves) {
          localStorage.removeItem(PREFIX + save.id);
          this.#unstored.delete(save.id);
        }
        receipts.forEach(this.onReceipt);
      }
    } catch (trouble) {
      if (!trouble.state) throw trouble;
      this.#trouble = trouble;
    }
  }

  #later() {
    clearTimeout(this.#retry);
    this.#retry = setTimeout(() => this.flush(), RETRY);
  }

  #report() {
    const count = this.waiting.length;
    this.onStatus(count ? (this.#trouble?.state ?? "saving") : "saved", count, this.#trouble?.message);
  }
}
