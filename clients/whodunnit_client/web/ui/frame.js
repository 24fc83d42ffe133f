// The bar above every page, and its menu.

import { recall, remember } from "../storage.js";
import { _, LANGUAGES, language } from "../texts.js";
import { choice, iconButton } from "./controls.js";
import { h } from "./dom.js";
import { icon } from "./icons.js";
import { openDialog } from "./overlays.js";

/** @import { Child } from "./dom.js" */

/** @param {Child} middle @param {() => Child} commands What the page adds to the menu. */
export function topBar(middle = "", commands = () => "") {
  const menu = () => [h("div.row", commands()), languages(), themes()];
  return h(
    "header.bar",
    h("a.brand", { href: "#/" }, icon("lens"), h("span", "Whodunnit")),
    h("div.bar-middle", middle),
    iconButton("menu", _("Menu"), () => openDialog(_("Menu"), menu)),
  );
}

export function applyTheme() {
  document.documentElement.dataset.theme = recall("theme") ?? "";
}

function languages() {
  return choice(_("Language"), Object.entries(LANGUAGES), language, (code) => {
    remember("language", code);
    location.reload();
  });
}

function themes() {
  /** @type {[string, string][]} */
  const options = [
    ["", _("Automatic")],
    ["light", _("Light")],
    ["dark", _("Dark")],
  ];
  return choice(_("Theme"), options, recall("theme") ?? "", (theme) => {
    remember("theme", theme);
    applyTheme();
  });
}

/** A page that has one thing to say. @param {string} title @param {Child} body */
export function notice(title, body = "") {
  return [topBar(), h("main.page.narrow", h("section.panel.stack.centred", h("h1", title), body))];
}

export function homeLink() {
  return h("a.button", { href: "#/" }, _("To the front page"));
}
