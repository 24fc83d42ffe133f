// The Connect protocol with JSON, over fetch: https://connectrpc.com/docs/protocol

const END_OF_STREAM = 2;
const HEADER_BYTES = 5;

/** A call that failed. The reason is one of errors.proto, less the prefix. */
export class Refusal extends Error {
  /** @param {string} reason @param {string} message */
  constructor(reason, message = "") {
    super(message);
    this.reason = reason;
  }

  /** Whether the same request may well succeed in a moment. */
  get passing() {
    return this.reason === "UNAVAILABLE" || this.reason === "STORE_FULL";
  }
}

/** @param {string} path @param {object} request @param {AbortSignal} signal */
export async function unary(path, request, signal) {
  const response = await post(path, "application/json", JSON.stringify(request), signal);
  return response.json().catch(unreachable);
}

/** @param {string} path @param {object} request @param {AbortSignal} signal */
export async function* stream(path, request, signal) {
  const message = new TextEncoder().encode(JSON.stringify(request));
  const frame = new Uint8Array([...Array(HEADER_BYTES), ...message]);
  new DataView(frame.buffer).setUint32(1, message.length);
  const response = await post(path, "application/connect+json", frame, signal);
  for await (const { flags, body } of frames(response)) {
    if (flags & END_OF_STREAM) {
      if (body.error) throw refusalOf(body.error);
      return;
    }
    yield body;
  }
}

/** @param {Response} response */
async function* frames(response) {
  const reader = response.body?.getReader() ?? unreachable();
  let pending = new Uint8Array();
  /** @param {number} count */
  async function take(count) {
    while (pending.length < count) {
      const chunk = (await reader.read().catch(unreachable)).value ?? unreachable();
      const joined = new Uint8Array(pending.length + chunk.length);
      joined.set(pending);
      joined.set(chunk, pending.length);
      pending = joined;
    }
    const taken = pending.slice(0, count);
    pending = pending.subarray(count);
    return taken;
  }
  while (true) {
    const header = new DataView((await take(HEADER_BYTES)).buffer);
    const body = JSON.parse(new TextDecoder().decode(await take(header.getUint32(1))));
    yield { flags: header.getUint8(0), body };
  }
}

/** @param {string} path @param {string} type @param {BodyInit} body @param {AbortSignal} signal */
async function post(path, type, body, signal) {
  const headers = { "content-type": type, "connect-protocol-version": "1" };
  const response = await fetch(path, { method: "POST", headers, body, signal }).catch(unreachable);
  // A proxy's own error page is not JSON.
  if (!response.ok) throw refusalOf(await response.json().catch(unreachable));
  return response;
}

/** @returns {never} */
function unreachable() {
  throw new Refusal("UNAVAILABLE");
}

/** @param {{ code: string, message?: string, details?: { type: string, value: string }[] }} error */
function refusalOf({ code, message, details }) {
  const info = details?.find((detail) => detail.type === "google.rpc.ErrorInfo");
  if (!info) return new Refusal(String(code).toUpperCase(), message);
  // The reason is the message's first field: a tag, a length of one byte, and the text.
  const bytes = atob(info.value);
  return new Refusal(bytes.slice(2, 2 + bytes.charCodeAt(1)), message);
}
