// How Diamond City's events change a view.

/** @import { View } from "../../table/view.js" */
/**
 * The part of the game's view that is drawn.
 * @typedef {Pick<Diamond.View, "tiles" | "robber" | "escort" | "unmasked" | "diamondInBank"
 *   | "diamondHolder" | "duelCard"> & { players: Citizen[], computer: Diamond.Face }} Town
 */
/** @typedef {Pick<Diamond.Player, "seat" | "square" | "armed" | "car" | "suspect">} Citizen */

/** @type {(keyof Diamond.Face)[]} */
export const PARTS = ["hair", "eyes", "mouth"];
export const VARIANTS = [1, 2, 3];
export const SUSPECTS = VARIANTS.flatMap((hair) =>
  VARIANTS.flatMap((eyes) => VARIANTS.map((mouth) => ({ hair, eyes, mouth }))),
);

/** @param {View} view @param {number} seat */
export function citizen(view, seat) {
  return view.diamondCity?.players.find((player) => player.seat === seat);
}

/** Whether the witnesses leave room for this suspect. @param {Diamond.Face} suspect @param {Diamond.Face} computer */
export function fits(suspect, computer) {
  return PARTS.every((part) => !computer[part] || computer[part] === suspect[part]);
}

/** @param {Diamond.Face | undefined} suspect @param {Diamond.Face} computer */
export function isWanted(suspect, computer) {
  return PARTS.every((part) => computer[part] === suspect?.[part]);
}

/** @param {View} view @param {Play.Event} event */
export function apply(view, { diamondCity: event }) {
  if (event?.setOut) view.diamondCity = setOut(view, event.setOut);
  const town = view.diamondCity;
  if (!event || !town) return;
  const secrets = event.dealt ?? event.revealed;
  if (secrets) learn(view, town, secrets);
  applyToPlayers(view, town, event);
  applyToTiles(town, event);
  const { testified, arrested, contested, robberAbandoned, diamondBanked, diamondTaken } = event;
  if (testified) Object.assign(town.computer, { [testified.part]: testified.variant });
  town.escort = robberAbandoned ? 0 : (arrested?.seat ?? contested?.escort ?? town.escort);
  town.unmasked = event.unmasked?.seat ?? town.unmasked;
  if (diamondBanked || diamondTaken) {
    town.diamondInBank = !diamondTaken;
    town.diamondHolder = diamondTaken?.seat ?? 0;
  }
}

/** @param {View} view @param {Diamond.SetOut} event @returns {Town} */
function setOut({ seats }, { sites, duelCard }) {
  return {
    players: seats.map(({ number }) => ({ seat: number, square: "", armed: true, car: false })),
    tiles: sites.map((site) => ({ site, faceUp: false, kind: "", part: "" })),
    computer: { hair: 0, eyes: 0, mouth: 0 },
    escort: 0,
    unmasked: 0,
    diamondInBank: false,
    diamondHolder: 0,
    duelCard,
  };
}

/** @param {View} view @param {Town} town @param {Diamond.Dealt} secrets */
function learn(view, town, { identities, robber, tiles }) {
  for (const { seat, suspect } of identities) Object.assign(citizen(view, seat) ?? {}, { suspect });
  if (robber) town.robber = robber;
  town.tiles = town.tiles.map((tile) => tiles.find(({ site }) => site === tile.site) ?? tile);
}

/** @param {View} view @param {Town} town @param {Diamond.Event} event */
function applyToPlayers(view, town, event) {
  /** @type {(who: { seat: number } | undefined, change: Partial<Citizen>) => void} */
  const update = (who, change) => Object.assign(citizen(view, who?.seat ?? 0) ?? {}, change);
  update(event.moved, { square: event.moved?.square });
  update(event.withdrew, { square: "" });
  update(event.carBought, { car: true });
  update(event.weaponPawned, { armed: false });
  update(event.weaponRedeemed, { armed: true });
  update(event.unmasked, { suspect: town.computer });
}

/** @param {Town} town @param {Diamond.Event} event */
function applyToTiles(town, { tileTurned, arrested, robberPlaced }) {
  const turned = tileTurned?.tile;
  town.tiles = town.tiles.filter(({ site }) => site !== (turned ?? arrested)?.site);
  if (turned?.faceUp) town.tiles.push(turned);
  if (robberPlaced) {
    town.tiles.push({
      ...robberPlaced,
      faceUp: true,
      kind: "suspect",
      part: "",
      suspect: town.computer,
    });
  }
}
