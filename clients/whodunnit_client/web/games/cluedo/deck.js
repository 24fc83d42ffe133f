// Cluedo's 21 cards, in the order of the deck.

export const SUSPECTS = ["scarlet", "mustard", "white", "green", "peacock", "plum"];
export const WEAPONS = ["dagger", "lead_pipe", "revolver", "rope", "candlestick", "wrench"];
export const ROOMS = [
  "kitchen",
  "ballroom",
  "conservatory",
  "dining_room",
  "billiard_room",
  "library",
  "lounge",
  "hall",
  "study",
];
export const CARDS = [...SUSPECTS, ...WEAPONS, ...ROOMS];

/** @type {[keyof Cluedo.Triple, string[]][]} */
export const KINDS = [
  ["suspect", SUSPECTS],
  ["weapon", WEAPONS],
  ["room", ROOMS],
];

/** @param {Cluedo.Triple | undefined} triple */
export function cardsOf(triple) {
  return triple ? [triple.suspect, triple.weapon, triple.room] : [];
}
