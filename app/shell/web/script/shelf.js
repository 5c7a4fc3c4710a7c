/**
 * Keeps one store of the browser's database in step with a part of this tab's disk. A record's key is [path, time], so
 * the keys alone tell what another tab has changed. Only one transaction of all tabs can write to a store at a time.
 */
export class Shelf {
  /**
   * @param {IDBDatabase} database
   * @param {string} name
   * @param {import("./disk.js").Disk} disk
   * @param {() => Map<string, import("./disk.js").Entry>} wanted gives the entries that belong here.
   * @param {(path: string) => boolean} isShared says whether another tab's removal of it counts in this one.
   */
  constructor(database, name, disk, wanted, isShared) {
    Object.assign(this, { database, name, disk, wanted, isShared });
    /** The time of each path's record, as last seen or written. */
    this.stored = new Map();
    /** The transaction that is taking in other tabs' changes, and has not yet written; and those that gave way. */
    this.pulling = null;
    this.overtaken = new WeakSet();
  }

  hasChanged(path) {
    const entry = this.disk.entries.get(path);
    return (entry ? entry.time : undefined) !== this.stored.get(path);
  }

  takeIn(path, entry) {
    // What this tab has not stored yet is the newer.
    if (!this.hasChanged(path)) {
      if (entry) this.disk.entries.set(path, entry);
      else if (this.isShared(path)) this.disk.entries.delete(path);
    }
    if (entry) this.stored.set(path, entry.time);
    else this.stored.delete(path);
  }

  pull(store, pulled) {
    this.pulling = store.transaction;
    const unlessOvertaken = (action) => (event) => !this.overtaken.has(store.transaction) && action(event);
    const then = () => {
      this.pulling = null;
      pulled();
    };
    store.getAllKeys().onsuccess = unlessOvertaken((listed) => {
      const times = new Map(listed.target.result);
      for (const path of [...this.stored.keys()]) if (!times.has(path)) this.takeIn(path, null);
      const news = [...times].filter(([path, time]) => time !== this.stored.get(path));
      let awaited = news.length;
      if (awaited === 0) then();
      for (const key of news) {
        store.get(key).onsuccess = unlessOvertaken((found) => {
          this.takeIn(key[0], found.target.result);
          if (--awaited === 0) then();
        });
      }
    });
  }

  /** The paths whose records are out of date, each with its entry, if it is to have one. */
  differences() {
    const wanted = this.wanted();
    const paths = new Set([...wanted.keys(), ...this.stored.keys()]);
    const differs = ([path, entry]) => !entry || (!entry.growing && entry.time !== this.stored.get(path));
    return [...paths].map((path) => [path, wanted.get(path)]).filter(differs);
  }

  push(store) {
    const before = new Map(this.stored);
    store.transaction.addEventListener("abort", () => (this.stored = before));
    for (const [path, entry] of this.differences()) {
      store.delete(IDBKeyRange.bound([path], [path, []]));
      this.stored.delete(path);
      if (!entry) continue;
      store.put(entry, [path, entry.time]);
      this.stored.set(path, entry.time);
    }
    store.transaction.commit();
  }

  /** `fill` makes the requests. Resolves to false if the database refuses them. */
  transact(fill) {
    return new Promise((resolve) => {
      const transaction = this.database.transaction(this.name, "readwrite");
      transaction.oncomplete = () => resolve(true);
      transaction.onabort = () => {
        if (this.pulling === transaction) this.pulling = null;
        resolve(this.overtaken.has(transaction));
      };
      fill(transaction.objectStore(this.name));
    }).catch(() => false);
  }

  /** Takes in other tabs' changes, does `work`, and stores the result, with no other tab in between. */
  exchange(work = () => {}) {
    return this.transact((store) =>
      this.pull(store, () => {
        work();
        this.push(store);
      })
    );
  }

  /** For a page that is closing, and will hear no answer. */
  pushNow() {
    // A pull waits for this page's script, so it would hold the push up until the page was gone.
    if (this.pulling && !this.pulling.error && !this.overtaken.has(this.pulling)) {
      this.overtaken.add(this.pulling);
      this.pulling.abort();
    }
    return this.transact((store) => this.push(store));
  }
}
