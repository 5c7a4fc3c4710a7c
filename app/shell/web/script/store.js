import { isWithin, nameOf, parentOf } from "./disk.js";
import { Shelf } from "./shelf.js";

export const HOME = "/browser";
/** Where opened files are copied to, and saved ones are downloaded from. */
export const FILES = "/files";
const DATA = HOME + "/blockscope";
const VERSION = 1;

function openDatabase() {
  return new Promise((resolve, reject) => {
    const request = indexedDB.open("blockscope", VERSION);
    request.onupgradeneeded = () => ["small", "large"].forEach((name) => request.result.createObjectStore(name));
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

/**
 * Keeps the disk in the browser's database: the home folder, and those opened files that will be needed again. Large
 * files have a shelf of their own, so that progress neither waits for a checkpoint nor fails with it.
 */
export class Store {
  /** @param {import("./disk.js").Disk} disk @param {(path: string) => void} onTooLarge */
  constructor(disk, onTooLarge) {
    Object.assign(this, { disk, onTooLarge });
    /** Whether the last try to store something worked. */
    this.keeps = false;
    /** In bytes, if the browser says. */
    this.room = null;
    this.storedChanges = 0;
    this.exchanging = false;
    this.largeExchanges = 0;
    this.refused = new WeakSet();
  }

  async open() {
    try {
      const database = await openDatabase();
      database.onversionchange = () => database.close();
      const shelf = (name, large) =>
        new Shelf(database, name, this.disk, () => this.wanted(large), (path) => isWithin(path, HOME));
      [this.small, this.large] = [shelf("small", false), shelf("large", true)];
    } catch (refused) {
      return;
    }
    this.keeps = await this.small.exchange();
    await this.large.exchange();
    this.measureRoom();
  }

  async measureRoom() {
    const estimate = navigator.storage && (await navigator.storage.estimate().catch(() => null));
    if (estimate) this.room = estimate.quota - estimate.usage;
  }

  textsIn(folder, isChosen) {
    const texts = [...this.disk.entries].filter(([path, { contents }]) => {
      return parentOf(path) === folder && path.endsWith(".toml") && contents instanceof Uint8Array && isChosen(path);
    });
    return texts.map(([, entry]) => new TextDecoder().decode(entry.contents)).join("\n");
  }

  /**
   * Those that the last scene, the recent files or a draft name, and those that these name in turn. A hand-in is never
   * among them, so no copy of anyone's work stays behind.
   */
  openedFilesToKeep() {
    const all = this.disk.list(FILES).map((name) => `${FILES}/${name}`);
    if (all.length === 0) return all;
    const names = (text, path) => [...`"'/\\;`].some((end) => text.includes(path + end));
    const own = this.textsIn(DATA, () => true);
    const theirs = this.textsIn(FILES, (path) => names(own, path));
    return all.filter((path) => names(own, path) || names(theirs, nameOf(path)));
  }

  wanted(large) {
    const folders = [HOME, ...this.openedFilesToKeep()];
    const fits = (entry) => entry.contents instanceof Blob === large && !this.refused.has(entry);
    const belongs = ([path, entry]) => fits(entry) && folders.some((each) => isWithin(path, each));
    return new Map([...this.disk.entries].filter(belongs));
  }

  get hasChanges() {
    return this.disk.changes !== this.storedChanges;
  }

  get isAtRest() {
    return !this.exchanging && !this.hasChanges && this.largeExchanges === 0;
  }

  /** Does `work`, unless storeNow() comes between, on a disk with every tab's changes, and stores the result. */
  async exchange(work, ended) {
    const before = this.storedChanges;
    let done = false;
    const once = () => {
      work();
      done = true;
      this.storedChanges = this.disk.changes;
    };
    this.exchanging = true;
    if (this.small) this.keeps = await this.small.exchange(once);
    if (!done && !this.keeps) once();
    this.exchanging = false;
    if (this.small && before !== this.storedChanges) this.exchangeLarge().then(ended);
    ended();
  }

  async exchangeLarge() {
    const changed = this.large.differences();
    if (changed.length === 0) return;
    this.largeExchanges++;
    if (!(await this.large.exchange())) {
      const lost = changed.filter(([, entry]) => entry);
      for (const [, entry] of lost) this.refused.add(entry);
      if (lost.length > 0) this.onTooLarge(lost[0][0]);
    }
    this.largeExchanges--;
    this.measureRoom();
  }

  /** Says whether anything is still on its way to the database. */
  storeNow() {
    if (!this.small) return false;
    const changed = this.hasChanges;
    if (changed) this.small.pushNow();
    return changed || this.largeExchanges > 0;
  }
}
