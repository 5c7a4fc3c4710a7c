import { Reader } from "./reader.js";

/**
 * A folder has only its time. A file has a size and contents, which are a Blob if it is large; a link has a target.
 * @typedef {{time: number, size?: number, contents?: Uint8Array | Blob, target?: string, growing?: boolean}} Entry
 */

export const parentOf = (path) => path.slice(0, path.lastIndexOf("/")) || "/";
export const nameOf = (path) => path.slice(path.lastIndexOf("/") + 1);
export const isWithin = (path, folder) => path === folder || path.startsWith(folder + "/");

/**
 * This tab's files, by their whole paths, for app/platform/web/. A change answers "" or why it was refused: "missing",
 * "folder", "file" or "full".
 */
export class Disk {
  /** @param {() => void} onFetched is told when a Reader has more bytes. */
  constructor(onFetched) {
    this.onFetched = onFetched;
    /** @type {Map<string, Entry>} */
    this.entries = new Map([["/", { time: 0 }]]);
    /** Counts changes, so that others can tell whether there has been one. */
    this.changes = 0;
    /** The files that the program has written, until someone clears it. */
    this.written = new Set();
    this.lastTime = 0;
  }

  /** In milliseconds. The fraction tells apart what two tabs write at once. */
  freshTime() {
    this.lastTime = Math.max(Date.now(), Math.floor(this.lastTime) + 1) + Math.random();
    return this.lastTime;
  }

  /** @param {string} path @param {Entry} entry */
  put(path, entry) {
    this.entries.set(path, entry);
    this.changes++;
    return "";
  }

  resolve(path) {
    const entry = this.entries.get(path);
    return entry && entry.target ? entry.target : path;
  }

  find(path) {
    return this.entries.get(this.resolve(path));
  }

  kind(path, followsLink = true) {
    const entry = followsLink ? this.find(path) : this.entries.get(path);
    if (!entry) return "";
    return entry.target ? "link" : entry.contents ? "file" : "folder";
  }

  list(folder) {
    return [...this.entries.keys()].filter((path) => path !== "/" && parentOf(path) === folder).map(nameOf);
  }

  /** The path itself and all that lies under it. */
  within(path) {
    return [...this.entries.keys()].filter((each) => isWithin(each, path));
  }

  open(path) {
    return new Reader(this.find(path).contents, this.onFetched);
  }

  makeFolder(path) {
    if (this.kind(path)) return this.kind(path) === "folder" ? "" : "file";
    return this.makeFolder(parentOf(path)) || this.put(path, { time: this.freshTime() });
  }

  putFile(path, entry) {
    if (this.kind(parentOf(path)) !== "folder") return this.kind(parentOf(path)) ? "file" : "missing";
    if (this.kind(path) === "folder") return "folder";
    this.written.add(path);
    return this.put(path, Object.assign(entry, { time: this.freshTime() }));
  }

  /** @param {string} path @param {Uint8Array} bytes are the program's memory, so they are copied. */
  write(path, bytes) {
    return this.putFile(path, { size: bytes.length, contents: bytes.slice() });
  }

  link(path, target) {
    return this.putFile(path, { target });
  }

  copy(from, to) {
    return this.kind(from) === "file" ? this.putFile(to, { ...this.find(from) }) : "missing";
  }

  rename(from, to) {
    if (!this.entries.has(from)) return "missing";
    if (this.kind(from) === "folder") return "folder";
    return this.putFile(to, this.entries.get(from)) || (from === to ? "" : this.remove(from, false));
  }

  remove(path, withContents) {
    const paths = this.within(path);
    if (paths.length > 1 && !withContents) return "full";
    for (const each of paths) this.entries.delete(each);
    this.changes += paths.length;
    return "";
  }

  startGrowing(path) {
    // A Chromium that has just started holds only 500 MiB of Blobs. One from a stream makes it work out its real limit.
    new Response(new Blob([" "]).stream()).blob();
    return Object.assign(this.find(path), { growing: true });
  }

  append(entry, bytes) {
    entry.contents = new Blob([entry.contents, bytes.slice()]);
    entry.size = entry.contents.size;
  }

  clear(entry) {
    Object.assign(entry, { size: 0, contents: new Blob([]) });
  }

  stopGrowing(entry) {
    Object.assign(entry, { growing: false, time: this.freshTime() });
    this.changes++;
  }
}
