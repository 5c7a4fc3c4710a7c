const BLOCK_BYTES = 4 << 20;
const MOST_BLOCKS = 6;

/** For a header or a config. A browser gives a Blob's bytes without waiting only to a blocking request, and slowly. */
function readAtOnce(blob) {
  // The bytes come as text, one character each. A leading space keeps them from being taken for a byte order mark.
  const address = URL.createObjectURL(new Blob([" ", blob]));
  try {
    const request = new XMLHttpRequest();
    request.open("GET", address, false);
    request.overrideMimeType("text/plain; charset=x-user-defined");
    request.send();
    const text = request.responseText;
    if (text.length !== blob.size + 1) throw new Error("The file has changed.");
    const bytes = new Uint8Array(blob.size);
    for (let i = 0; i < bytes.length; i++) bytes[i] = text.charCodeAt(i + 1);
    return bytes;
  } finally {
    URL.revokeObjectURL(address);
  }
}

/** Reads a Uint8Array, or a Blob a few blocks at a time, so that a checkpoint is never in memory twice. */
export class Reader {
  /** @param {Uint8Array | Blob} contents @param {() => void} onFetched */
  constructor(contents, onFetched) {
    Object.assign(this, { contents, onFetched, isBlob: contents instanceof Blob });
    this.size = this.isBlob ? contents.size : contents.length;
    /** By number, the latest last: {done, bytes}, with no bytes if it could not be read. */
    this.blocks = new Map();
  }

  blockNumbers(first, length) {
    const [low, high] = [first, first + length - 1].map((byte) => Math.floor(byte / BLOCK_BYTES));
    return Array.from({ length: high - low + 1 }, (_, i) => low + i);
  }

  fetchBlock(number) {
    let block = this.blocks.get(number);
    if (!block) {
      block = { done: false, bytes: null };
      const take = (buffer) => {
        Object.assign(block, { done: true, bytes: buffer && new Uint8Array(buffer) });
        this.onFetched();
      };
      const part = this.contents.slice(number * BLOCK_BYTES, (number + 1) * BLOCK_BYTES);
      part.arrayBuffer().then(take, () => take(null));
    }
    this.blocks.delete(number);
    this.blocks.set(number, block);
    if (this.blocks.size > MOST_BLOCKS) this.blocks.delete(this.blocks.keys().next().value);
    return block;
  }

  /** Starts to fetch these bytes, at most a block of them, and those that follow. Says whether they have come. */
  fetch(first, length) {
    if (!this.isBlob) return true;
    const blocks = this.blockNumbers(first, length + BLOCK_BYTES).map((number) => this.fetchBlock(number));
    return blocks.slice(0, -1).every((block) => block.done);
  }

  /** Fills `target` from byte `first` on, and says whether it could. */
  read(first, target) {
    const end = first + target.length;
    if (!this.isBlob) {
      target.set(this.contents.subarray(first, end));
      return true;
    }
    try {
      for (const number of this.blockNumbers(first, target.length)) {
        const start = number * BLOCK_BYTES;
        const [from, to] = [Math.max(first, start), Math.min(end, start + BLOCK_BYTES)];
        const { bytes } = this.blocks.get(number) || {};
        const part = bytes ? bytes.subarray(from - start, to - start) : readAtOnce(this.contents.slice(from, to));
        target.set(part, from - first);
      }
      return true;
    } catch (unreadable) {
      return false;
    }
  }
}
