// One person's work on one queue. An answer goes to an outbox, and the next item shows at once.
// The outbox is sent in order, and outlives a reload, a lost connection and a restart of Venire.

import { api } from "../api.js";
import { recall, remember } from "../storage.js";

const PAGE = 16;
const REFILL_AT = 8;
const MOST_UNDONE = 50;
const RETRY_MS = 1000;
const GONE = ["already_answered", "not_found"];

const sessions = new Map();

/** It goes on sending after its view has been left. */
export function sessionFor(name) {
  if (!sessions.has(name)) sessions.set(name, new Session(name));
  return sessions.get(name);
}

addEventListener("beforeunload", (event) => {
  if ([...sessions.values()].some(({ outbox }) => outbox.length > 0)) event.preventDefault();
});

class Session {
  /** The service's latest word on the queue, and the items to come: the first is on show. */
  queue;
  items = [];
  /** What `undo` can bring back, as items that carry the answer `given` to them. */
  past = [];
  /** Negative once answers have stopped counting. */
  skipsLeft = 0;
  saved = 0;
  showsSkipped = false;
  /** The latest reply that told what the panel said. */
  revealed;
  /** Why nothing can be sent or fetched just now, and why the latest answer was not stored. */
  trouble;
  refusal;
  onchange = () => {};

  #path;
  #slot;
  #isWorking = false;
  #wantsItems = false;

  constructor(name) {
    this.#path = ["calibrations", name];
    this.#slot = `outbox-${name}`;
    this.outbox = JSON.parse(recall(this.#slot)) ?? [];
  }

  get reviewer() {
    return recall("reviewer") || undefined;
  }

  /** Starts again from the service's order, which depends on who asks and for what. */
  open({ showsSkipped = this.showsSkipped, reviewer = this.reviewer ?? "" } = {}) {
    remember("reviewer", reviewer);
    Object.assign(this, { showsSkipped, queue: undefined, items: [] });
    this.refresh();
  }

  refresh() {
    this.#wantsItems = true;
    this.#work();
  }

  answer(label, { note, reveal }) {
    const [item] = this.items;
    // A second opinion is given again. To change the label would overrule the first person.
    const isChange = item.given && item.uncounted !== "overlap";
    const json = { label, reviewer: this.reviewer, note: note || (item.given?.note && "") };
    if (!json.note && !isChange) delete json.note;
    if (item.skipped && !item.given) this.#wantsItems = true;
    this.past = [...this.past.slice(1 - MOST_UNDONE), { ...item, given: { label, note } }];
    this.#send(
      isChange ? { action: "change", json } : { action: "answer", json: { ...json, reveal } },
    );
  }

  /** `action` is `skip` or `discard`. */
  setAside(action) {
    const [item] = this.items;
    const isPassedOver = passesOver(item);
    if (action === "skip" && item.uncounted !== "overlap")
      this.past.push({ ...item, skipped: true });
    if (isPassedOver) this.skipsLeft -= 1;
    this.#wantsItems = true;
    this.#send({ action, isPassedOver });
  }

  undo() {
    const item = this.past.pop();
    if (item) this.items = [item, ...this.items.filter(({ id }) => id !== item.id)];
    this.onchange();
  }

  #send(entry) {
    const { id, uncounted } = this.items.shift();
    const leaves = ["answer", "discard"].includes(entry.action) && uncounted !== "overlap";
    if (leaves && this.queue) this.queue.waiting -= 1;
    this.outbox.push({ ...entry, id, leaves });
    this.#keepOutbox();
    this.refusal = this.revealed = undefined;
    if (this.items.length < REFILL_AT) this.#wantsItems = true;
    this.#work();
  }

  #keepOutbox() {
    remember(this.#slot, JSON.stringify(this.outbox));
  }

  // One request at a time, so that a page of items never predates an answer that was stored.
  async #work() {
    this.onchange();
    if (this.#isWorking) return;
    this.#isWorking = true;
    while (this.outbox.length > 0 || this.#wantsItems) {
      try {
        await (this.outbox.length > 0 ? this.#sendOldest() : this.#fetchItems());
        this.trouble = undefined;
      } catch (error) {
        this.trouble = error;
        if (!error.problem?.retryable) break;
        this.onchange();
        await new Promise((resume) => setTimeout(resume, RETRY_MS));
      }
      this.onchange();
    }
    this.#isWorking = false;
    this.onchange();
  }

  async #sendOldest() {
    const [{ action, id, json }] = this.outbox;
    const item = [...this.#path, "review", id];
    const requests = {
      answer: () => api.post(item, { json }),
      change: () => api.put([...this.#path, "labels", id], { json }),
      skip: () => api.post([...item, "skip"]),
      discard: () => api.delete(item),
    };
    try {
      const reply = await requests[action]();
      if (json?.reveal && this.outbox.length === 1) this.revealed = reply;
      this.saved += 1;
    } catch (error) {
      if (![...GONE, "invalid_request"].includes(error.problem?.code)) throw error;
      // The label that stands is someone else's, which no correction of this answer may replace.
      const isOther = (each) => each.id !== id;
      this.past = this.past.filter(isOther);
      this.items = this.items.filter(isOther);
      this.outbox = [this.outbox[0], ...this.outbox.filter(isOther)];
      if (json) this.refusal = error;
    }
    this.outbox.shift();
    this.#keepOutbox();
  }

  async #fetchItems() {
    const asked = () => ({ reviewer: this.reviewer, skipped: this.showsSkipped });
    const query = asked();
    const queue = await api.get([...this.#path, "review"], { ...query, limit: PAGE });
    if (JSON.stringify(query) !== JSON.stringify(asked())) return;
    // What is on show stays: a key that is on its way down must not land on another item.
    const held = this.items.filter((item, place) => place === 0 || item.given);
    const taken = new Set([...held, ...this.outbox].map(({ id }) => id));
    const updated = (item) => (!item.given && queue.items.find(({ id }) => id === item.id)) || item;
    this.items = [...held.map(updated), ...queue.items.filter(({ id }) => !taken.has(id))];
    const unsent = this.outbox.filter(({ isPassedOver }) => isPassedOver).length;
    this.skipsLeft = (queue.representative ? queue.skips_left : -1) - unsent;
    queue.waiting -= this.outbox.filter(({ leaves }) => leaves).length;
    this.queue = queue;
    this.#wantsItems = this.outbox.length > 0;
  }
}

/** Whether to set this item aside takes one from the random sample. */
export function passesOver({ skipped, uncounted }) {
  return !skipped && !["chosen", "overlap"].includes(uncounted);
}
