// The link that brings others to a table. It never holds a seat's token.

import { linkTo } from "../api/tickets.js";
import { _ } from "../texts.js";
import { button } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { copyFrom } from "../ui/files.js";
import { toast } from "../ui/overlays.js";

/** @param {{ gameId: string, invitation: string }} table */
export function invitationView(table) {
  const url = new URL(linkTo(table), location.origin + location.pathname).href;
  const copy = async () => {
    await copyFrom(/** @type {HTMLInputElement} */ (document.getElementById("invitation")));
    toast(_("The link is copied."));
  };
  // Closing the share sheet counts as a failure, and is none.
  const share = () => navigator.share({ url }).catch(() => {});
  const field = { id: "invitation", type: "text", readonly: true, value: url };
  const local = ["localhost", "127.0.0.1", "[::1]"].includes(location.hostname);
  return [
    h(
      "div.invitation",
      h("input", { ...field, "aria-label": _("Invitation link") }),
      button(_("Copy"), copy),
      "share" in navigator && button(_("Share"), share),
    ),
    local &&
      h(
        "p.aside",
        _("This link works on this computer alone. For friends, start the server with {option}.", {
          option: "whodunnit up --host 0.0.0.0",
        }),
      ),
  ];
}
