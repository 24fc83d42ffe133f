// Follows a game across every outage and sleep, so that each event arrives once and in order.

import { backoff, watch } from "./calls.js";
import { Refusal } from "./connect.js";
import { StreamPermit } from "./tabs.js";

/** @typedef {{ gameId: string, token: string, invitation: string }} Access */
/**
 * @typedef {object} Listener
 * @property {(update: Play.Update) => void} take
 * @property {() => void} startOver The server has lost events: they come again from the first.
 * @property {() => void} lose The server is out of reach until the next update.
 */

const MISSED_HEARTBEATS = 3;
const GLANCE_MS = 5000;
const NEWS_MS = 5000;
const NAP_MS = 10_000;

export class Follower {
  #cursor = { after: 0, stamp: 0 };
  #failures = 0;
  #heartbeatMs = 10_000;
  #heard = Date.now();
  #closed = new AbortController();
  /** Aborting it ends the present stream, or the pause before the next. */
  #attempt = new AbortController();
  #permit = new StreamPermit(() => this.#attempt.abort());

  /** @param {Access} access @param {Listener} listener */
  constructor(access, listener) {
    this.access = access;
    this.listener = listener;
    const { signal } = this.#closed;
    document.addEventListener("visibilitychange", () => document.hidden || this.#wake(), {
      signal,
    });
    addEventListener("pageshow", () => this.#wake(), { signal });
    addEventListener("focus", () => this.#wake(), { signal });
    addEventListener("online", () => this.#attempt.abort(), { signal });
    addEventListener("pagehide", () => this.#permit.release(), { signal });
  }

  /** Runs until closed, or throws the refusal that no retry will mend. */
  async run() {
    this.#permit.claim();
    while (!this.#closed.signal.aborted) {
      try {
        await this.#read();
      } catch (error) {
        if (!this.#closed.signal.aborted) this.#judge(error);
      }
      await this.#pause(this.#permit.held ? backoff(this.#failures) : GLANCE_MS);
    }
  }

  close() {
    if (this.#closed.signal.aborted) return;
    this.#closed.abort();
    this.#attempt.abort();
    this.#permit.close();
  }

  /**
   * A quiet table's heartbeats are far apart, so events that fail to come tell of a stall too.
   * @param {number} position
   */
  expect(position) {
    setTimeout(() => this.#cursor.after < position && this.#attempt.abort(), NEWS_MS);
  }

  async #read() {
    const attempt = new AbortController();
    this.#attempt = attempt;
    const expect = () => setTimeout(() => attempt.abort(), MISSED_HEARTBEATS * this.#heartbeatMs);
    let silence = expect();
    try {
      const request = { ...this.access, ...this.#cursor, linger: true };
      for await (const { update } of watch(request, attempt.signal)) {
        if (!update || attempt.signal.aborted) return;
        this.#take(update);
        clearTimeout(silence);
        silence = expect();
        if (!update.more && !this.#permit.held) return;
      }
    } finally {
      clearTimeout(silence);
      attempt.abort();
    }
  }

  /** @param {Play.Update} update */
  #take(update) {
    const last = update.events.at(-1);
    if (last) this.#cursor = { after: last.position, stamp: update.stamp };
    this.#heartbeatMs = update.status?.heartbeatMs || this.#heartbeatMs;
    this.#heard = Date.now();
    this.#failures = 0;
    this.listener.take(update);
  }

  /** @param {unknown} error */
  #judge(error) {
    if (!(error instanceof Refusal)) throw error;
    const { after } = this.#cursor;
    if (error.reason === "HISTORY_CHANGED" && after) {
      this.#cursor = { after: 0, stamp: 0 };
      this.listener.startOver();
    } else if (error.passing || (after && ["LIMIT_REACHED", "INTERNAL"].includes(error.reason))) {
      // Servers close old connections as a matter of course, so one failure is not news.
      if (this.#failures++) this.listener.lose();
    } else {
      throw error;
    }
  }

  /** A phone that slept may hold a dead connection that looks open. */
  #wake() {
    const suspect = this.#failures || !this.#permit.held;
    this.#permit.claim();
    // A quiet table's heartbeats are too far apart to wait for.
    const patience = Math.min(this.#heartbeatMs, NAP_MS);
    if (suspect || Date.now() - this.#heard > patience) this.#attempt.abort();
  }

  /** @param {number} ms */
  #pause(ms) {
    this.#attempt = new AbortController();
    return new Promise((resume) => {
      setTimeout(resume, ms);
      this.#attempt.signal.onabort = resume;
    });
  }
}
