// The program reads files without waiting, and a browser gives a Blob's bytes at once only to a blocking request.

const BLOCK_BYTES = 1 << 20;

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

/** Reads a Uint8Array, or a Blob a block at a time, so that a checkpoint is never in memory twice. */
export class Reader {
  /** @param {Uint8Array | Blob} contents */
  constructor(contents) {
    this.blob = contents instanceof Blob ? contents : null;
    this.size = this.blob ? contents.size : contents.length;
    this.block = this.blob ? new Uint8Array(0) : contents;
    this.blockStart = 0;
  }

  /**
   * Fills `target` from byte `first` on, and says whether it could.
   * @param {number} first
   * @param {Uint8Array} target
   */
  read(first, target) {
    if (first < this.blockStart || first + target.length > this.blockStart + this.block.length) {
      try {
        this.block = readAtOnce(this.blob.slice(first, first + Math.max(target.length, BLOCK_BYTES)));
        this.blockStart = first;
      } catch (unreadable) {
        return false;
      }
    }
    target.set(this.block.subarray(first - this.blockStart, first - this.blockStart + target.length));
    return true;
  }
}
