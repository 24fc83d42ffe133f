// The public API. Every call is safe to repeat, so one that meets an outage is sent again.

import { Refusal, stream, unary } from "./connect.js";

const PLAY = "whodunnit.play.v1.PlayService";
const NOTEBOOK = "whodunnit.notebook.v1.NotebookService";
const CALL_MS = 35_000;
const PATIENCE_MS = 20_000;

/**
 * @template {keyof Play.Calls} Name
 * @param {Name} name
 * @param {Sparse<Play.Calls[Name]["request"]>} request
 * @returns {Promise<Play.Calls[Name]["response"]>}
 */
export function play(name, request) {
  return insist(`${PLAY}/${name}`, request);
}

/**
 * @template {keyof Notes.Calls} Name
 * @param {Name} name
 * @param {Sparse<Notes.Calls[Name]["request"]>} request
 * @returns {Promise<Notes.Calls[Name]["response"]>}
 */
export function deduce(name, request) {
  return insist(`${NOTEBOOK}/${name}`, request);
}

/**
 * @param {Sparse<Play.WatchRequest>} request
 * @param {AbortSignal} signal
 * @returns {AsyncGenerator<Play.WatchResponse>}
 */
export function watch(request, signal) {
  return stream(`${PLAY}/Watch`, request, signal);
}

/** @param {string} path @param {object} request */
async function insist(path, request) {
  const deadline = Date.now() + PATIENCE_MS;
  for (let failures = 0; ; failures++) {
    try {
      return await unary(path, request, AbortSignal.timeout(CALL_MS));
    } catch (error) {
      if (!(error instanceof Refusal && error.passing) || Date.now() > deadline) throw error;
      await new Promise((resume) => setTimeout(resume, backoff(failures)));
    }
  }
}

/** With jitter, so that a restart does not bring everybody back at once. @param {number} failures */
export function backoff(failures) {
  return Math.min(200 * 2 ** failures, 4000) * (0.5 + Math.random() / 2);
}

/** 24 random bytes in base64, for entropy and request ids. Plain http has no randomUUID. */
export function randomText() {
  return btoa(String.fromCharCode(...crypto.getRandomValues(new Uint8Array(24))));
}
