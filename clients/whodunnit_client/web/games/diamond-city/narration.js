// Diamond City's events in plain sentences.

import { about, playerName } from "../../table/players.js";
import { listed, text, the } from "../../texts.js";
import { PARTS } from "./view.js";

/** @import { View } from "../../table/view.js" */

/** The events that need no more than the name of their seat, each with the id of its text. */
const PLAIN = /** @type {const} */ ([
  ["stayed", "stayed"],
  ["carBought", "car_bought"],
  ["weaponPawned", "weapon_pawned"],
  ["weaponRedeemed", "weapon_redeemed"],
  ["arrested", "arrested"],
  ["extraTurn", "extra_turn"],
  ["turnMissed", "turn_missed"],
  ["diamondTaken", "diamond_taken"],
  ["unmasked", "unmasked"],
  ["withdrew", "withdrew"],
  ["robberAbandoned", "robber_abandoned"],
]);

/** As much of a face as is known. @param {Diamond.Face | undefined} face */
export function describe(face) {
  return listed(
    PARTS.flatMap((part) => (face?.[part] ? [text(`look.${part}.${face[part]}`)] : [])),
  );
}

/** @param {Diamond.Tile | undefined} tile */
export function tileName(tile) {
  return text(`tile.${tile?.kind}`, { face: describe(tile?.suspect) });
}

/** @param {Diamond.DuelLine | undefined} line */
export function duelEffect(line) {
  return text(`duel.${line?.effect}`, { amount: line?.amount ?? 0 });
}

/** @param {Play.Event} event @param {View} view */
export function narrate({ diamondCity: event = {} }, view) {
  const { rolled, moved, rolledForTile, tileTurned, testified, duelled, contested } = event;
  /** @type {(who: { seat: number }, id: string, values?: import("../../texts.js").Values) => string} */
  const tell = ({ seat }, id, values) => about(view, seat, `diamond_city.${id}`, values);
  if (rolled) return tell(rolled, "rolled", { dice: listed(rolled.dice) });
  if (moved) return tell(moved, "moved", { square: the(moved.square) });
  if (rolledForTile) {
    const { success, die } = rolledForTile;
    return tell(rolledForTile, success ? "rolled_for_tile" : "rolled_for_tile_in_vain", { die });
  }
  if (tileTurned) return tell(tileTurned, "tile_turned", { tile: tileName(tileTurned.tile) });
  if (duelled)
    return tell(duelled, "duelled", { die: duelled.die, effect: duelEffect(duelled.line) });
  if (contested) return contest(view, contested);
  if (testified) {
    const look = text(`look.${testified.part}.${testified.variant}`);
    return text("diamond_city.testified", { look });
  }
  const told = PLAIN.map(([kind, id]) => event[kind] && tell(event[kind], id));
  return told.find(Boolean) ?? aboutTheTown(view, event);
}

/** @param {View} view @param {Diamond.Event} event */
function aboutTheTown(view, { dealt, revealed, diamondBanked, robberPlaced }) {
  if (diamondBanked) return text("diamond_city.diamond_banked");
  if (robberPlaced) return text("diamond_city.robber_placed", { square: robberPlaced.site });
  const secrets = dealt ?? revealed;
  if (!secrets) return "";
  const opening = text(`diamond_city.${dealt ? "dealt" : "revealed"}`, {
    face: describe(secrets.robber),
  });
  const identities = secrets.identities.map(({ seat, suspect }) =>
    about(view, seat, "diamond_city.identity", { face: describe(suspect) }),
  );
  return [opening, ...identities].join("\n");
}

/** @param {View} view @param {Diamond.Contested} contested */
function contest(
  view,
  { challenger, defender, arrest, challengerDice, defenderDice, winner, escort },
) {
  const attempt = arrest ? "diamond_city.tries_arrest" : "diamond_city.tries_kidnap";
  const rolls = challengerDice.map((die, index) => `${die}-${defenderDice[index]}`).join(", ");
  return [
    about(view, challenger, attempt, { other: playerName(view, defender) }),
    about(view, winner, "diamond_city.wins_contest", { rolls }),
    ...(escort ? [about(view, escort, "diamond_city.escort")] : []),
  ].join(" ");
}
