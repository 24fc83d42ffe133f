// SHA-256 (FIPS 180-4) and HMAC (RFC 2104). A page on plain http has no crypto.subtle.

const BLOCK = 64;

/** @type {number[]} */
const PRIMES = [];
for (let n = 2; PRIMES.length < 64; n++) if (PRIMES.every((prime) => n % prime)) PRIMES.push(n);

/** The standard's constants are the first 32 bits of the fractions of roots of primes. */
const fraction = (/** @type {number} */ root) => ((root % 1) * 2 ** 32) | 0;
const ROUNDS = PRIMES.map((prime) => fraction(Math.cbrt(prime)));
const INITIAL = PRIMES.slice(0, 8).map((prime) => fraction(Math.sqrt(prime)));

/** @type {(word: number, bits: number) => number} */
const turn = (word, bits) => (word >>> bits) | (word << (32 - bits));

/** @param {number[]} message Bytes. */
export function sha256(message) {
  const padded = new Uint8Array(Math.ceil((message.length + 9) / BLOCK) * BLOCK);
  padded.set([...message, 0x80]);
  const words = new DataView(padded.buffer);
  words.setUint32(padded.length - 4, message.length * 8);
  let state = INITIAL;
  for (let offset = 0; offset < padded.length; offset += BLOCK) {
    const block = Array.from({ length: 16 }, (_, index) => words.getInt32(offset + 4 * index));
    state = compress(state, block);
  }
  return state.flatMap((word) => [24, 16, 8, 0].map((shift) => (word >>> shift) & 0xff));
}

/** @param {number[]} state @param {number[]} schedule */
function compress(state, schedule) {
  const back = (/** @type {number} */ steps) => schedule.at(-steps) ?? 0;
  while (schedule.length < ROUNDS.length) {
    const s0 = turn(back(15), 7) ^ turn(back(15), 18) ^ (back(15) >>> 3);
    const s1 = turn(back(2), 17) ^ turn(back(2), 19) ^ (back(2) >>> 10);
    schedule.push((back(16) + s0 + back(7) + s1) | 0);
  }
  let working = state;
  ROUNDS.forEach((constant, round) => {
    const [a = 0, b = 0, c = 0, d = 0, e = 0, f = 0, g = 0, last = 0] = working;
    const chosen = (turn(e, 6) ^ turn(e, 11) ^ turn(e, 25)) + ((e & f) ^ (~e & g));
    const majority = (turn(a, 2) ^ turn(a, 13) ^ turn(a, 22)) + ((a & b) ^ (a & c) ^ (b & c));
    const sum = last + chosen + constant + (schedule[round] ?? 0);
    working = [(sum + majority) | 0, a, b, c, (d + sum) | 0, e, f, g];
  });
  return state.map((word, index) => (word + (working[index] ?? 0)) | 0);
}

/** @param {number[]} key At most one block. @param {number[]} message */
export function hmac(key, message) {
  const pad = (/** @type {number} */ mask) =>
    Array.from({ length: BLOCK }, (_, index) => (key[index] ?? 0) ^ mask);
  return sha256([...pad(0x5c), ...sha256([...pad(0x36), ...message])]);
}
