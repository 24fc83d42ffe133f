// Events in plain sentences.

import { gameOf } from "../games/index.js";
import { hasText, listed, name, pawnName, text } from "../texts.js";
import { about, playerName } from "./players.js";

/** @import { View } from "./view.js" */

/** Tells an event that the view already holds, or gives "". @param {Play.Event} event @param {View} view */
export function narrate(event, view) {
  const { created, turn, transfer, said, rematchOffered, ended } = event;
  if (created?.chosenSeed) return text("event.chosen_seed");
  if (turn) return about(view, turn.seat, "event.turn", { round: turn.round });
  if (transfer) return payment(transfer, view);
  if (said) return about(view, said.seat, "event.said", { text: said.text });
  if (rematchOffered) return about(view, rematchOffered.seat, "event.rematch_offered");
  if (ended) return outcome(view);
  return comingsAndGoings(event, view) || gameOf(view)?.narrate(event, view) || "";
}

/** @param {Play.Event} event @param {View} view */
function comingsAndGoings(event, view) {
  const { joined, left, started, eliminated, resigned, timedOut, returned } = event;
  if (joined) return about(view, joined.number, "event.joined", { number: joined.number });
  if (left) return text(left.removed ? "event.removed" : "event.left", { number: left.seat });
  if (started) {
    const game = gameOf(view)?.id ?? "";
    const players = started.seats.map((seat) => `${seat.name} (${pawnName(game, seat.pawn)})`);
    return text("event.started", { players: listed(players) });
  }
  if (eliminated) return about(view, eliminated.seat, "event.eliminated");
  if (resigned) return about(view, resigned.seat, "event.resigned");
  if (timedOut?.standIn) return about(view, timedOut.seat, "event.stand_in");
  if (timedOut) return about(view, timedOut.seat, "event.timed_out");
  return returned ? about(view, returned.seat, "event.returned") : "";
}

/** @param {View} view */
export function outcome(view) {
  const { winner = 0, reason = "" } = view.outcome ?? {};
  const general = winner ? "outcome.won" : "outcome.over";
  return about(view, winner, hasText(`outcome.${reason}`) ? `outcome.${reason}` : general);
}

/** @param {View} view */
export function waitingFor(view) {
  const { seat = 0, topic = "" } = view.prompt ?? {};
  return about(view, seat, hasText(`waiting.${topic}`) ? `waiting.${topic}` : "waiting");
}

/** @param {Play.Transfer} transfer @param {View} view */
function payment({ payer, payee, amount, reason, payerBalance, payeeBalance }, view) {
  const id = `transfer.${reason}`;
  const values = { amount, reason: hasText(id) ? text(id) : name(reason) };
  if (!payer) return about(view, payee, "event.gets", { ...values, balance: payeeBalance });
  const to = payee ? playerName(view, payee) : text("bank");
  return about(view, payer, "event.pays", { ...values, payee: to, balance: payerBalance });
}
