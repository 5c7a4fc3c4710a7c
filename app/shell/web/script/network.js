/** Pieces are handed on at about this size. No more is fetched while this many wait. */
const PIECE_BYTES = 1 << 20;
const MOST_PIECES = 16;

/** One request, which app/platform/web/http.cpp polls. */
class Transfer {
  constructor(wake) {
    /** The status line and the headers. */
    this.head = [];
    this.chunks = [];
    this.waitingBytes = 0;
    this.done = false;
    this.failure = null;
    this.controller = new AbortController();
    this.wake = wake;
    this.onRoom = () => {};
  }

  async run(url, wantsBody, from, silentSeconds) {
    const inTime = async (promise) => {
      const timer = setTimeout(() => this.controller.abort(), 1000 * silentSeconds);
      return promise.finally(() => clearTimeout(timer));
    };
    try {
      const headers = from > 0 ? { Range: `bytes=${from}-` } : {};
      const privately = { credentials: "omit", referrerPolicy: "no-referrer", cache: "no-store" };
      const method = wantsBody ? "GET" : "HEAD";
      const reply = await inTime(fetch(url, { ...privately, method, headers, signal: this.controller.signal }));
      this.head = [`HTTP/1.1 ${reply.status}`, ...[...reply.headers].map((pair) => pair.join(": "))];
      const body = wantsBody && reply.ok && reply.body && reply.body.getReader();
      while (body) {
        const { done, value } = await inTime(body.read());
        if (done) break;
        this.chunks.push(value);
        this.waitingBytes += value.length;
        if (this.waitingBytes >= PIECE_BYTES) this.wake();
        if (this.waitingBytes >= MOST_PIECES * PIECE_BYTES) await new Promise((resolve) => (this.onRoom = resolve));
      }
      this.done = true;
    } catch (error) {
      this.failure = error.name === "AbortError" ? "the server has gone silent" : "the browser reports a network error";
    }
    this.wake();
  }

  /** The next bytes of the body, if some have come. */
  take() {
    const taken = [];
    let size = 0;
    while (this.chunks.length > 0 && size < PIECE_BYTES) size += taken[taken.push(this.chunks.shift()) - 1].length;
    if (taken.length === 0) return undefined;
    const piece = new Uint8Array(size);
    taken.reduce((at, chunk) => {
      piece.set(chunk, at);
      return at + chunk.length;
    }, 0);
    this.waitingBytes -= size;
    this.onRoom();
    return piece;
  }

  abort() {
    this.controller.abort();
    this.onRoom();
  }
}

export class Network {
  /** @param {() => void} wake */
  constructor(wake) {
    this.wake = wake;
  }

  fetch(url, wantsBody, from, silentSeconds) {
    const transfer = new Transfer(this.wake);
    transfer.run(url, wantsBody, from, silentSeconds);
    return transfer;
  }
}
