// What lies over the page: one dialog, and one passing message.

import { Refusal } from "../api/connect.js";
import { _, hasText, language, text } from "../texts.js";
import { button, iconButton } from "./controls.js";
import { h, redraw } from "./dom.js";

/** @import { Child } from "./dom.js" */

const TOAST_MS = 6000;

/** @type {{ title: string, body: () => Child } | undefined} */
let dialog;
let message = "";
let fading = 0;

/** @param {string} title @param {() => Child} body */
export function openDialog(title, body) {
  dialog = { title, body };
  redraw();
}

export function closeDialog() {
  // Closing it the browser's way gives the focus back.
  document.querySelector("dialog")?.close();
  dialog = undefined;
  redraw();
}

/** Asks before something that cannot be undone. @param {string} deed @param {string} warning @param {() => unknown} act */
export function askFirst(deed, warning, act) {
  const goAhead = () => {
    closeDialog();
    return act();
  };
  openDialog(deed, () => [
    h("p", warning),
    h("div.row.end", button(_("Cancel"), closeDialog), button(deed, goAhead, { class: "danger" })),
  ]);
}

/** @param {string} words */
export function toast(words) {
  message = words;
  clearTimeout(fading);
  if (words) fading = setTimeout(() => toast(""), TOAST_MS);
  redraw();
}

/** The server's own words are English, and have the details. @param {unknown} error */
export function explain(error) {
  const details = error instanceof Error ? error.message : "";
  if (!(error instanceof Refusal)) return _("Something went wrong. Reload the page to go on.");
  if (!details) return _("The server cannot be reached. Check your connection.");
  const id = `reason.${error.reason}`;
  if (language === "en" || !hasText(id)) return details;
  const vague = ["BAD_REQUEST", "BAD_BOARD", "LIMIT_REACHED"].includes(error.reason);
  return vague ? `${text(id)} (${details})` : text(id);
}

export function overlays() {
  return [dialog && modal(dialog), h("div.toasts", { role: "alert" }, message && h("p", message))];
}

/** @param {{ title: string, body: () => Child }} shown */
function modal(shown) {
  const dismiss = () => dialog === shown && closeDialog();
  const attributes = {
    key: shown,
    "aria-labelledby": "dialog-title",
    created: (/** @type {HTMLDialogElement} */ element) => element.showModal(),
    onclose: dismiss,
    onclick: (/** @type {Event} */ event) => event.target === event.currentTarget && dismiss(),
  };
  const title = h("h2", { id: "dialog-title" }, shown.title);
  return h(
    "dialog",
    attributes,
    h("div.dialog-head", title, iconButton("close", _("Close"), closeDialog)),
    h("div.dialog-body.stack", { tabindex: 0 }, shown.body()),
  );
}
