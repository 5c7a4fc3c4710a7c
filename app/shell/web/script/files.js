import { isWithin, nameOf, parentOf } from "./disk.js";
import { FILES } from "./store.js";

/** A larger file stays where the browser has it. */
const SMALL_BYTES = 4 << 20;
const MOST_FILES = 5000;

const isModelFile = (path) => /(^|\/)config\.json$|\.safetensors$/i.test(path);
const topOf = (path) => path.split("/")[0];

/** The files of a dropped file or folder, as [path, File]. */
async function collect(entry, found) {
  if (entry.isFile) {
    found.push([entry.fullPath.slice(1), await new Promise((resolve, reject) => entry.file(resolve, reject))]);
    return;
  }
  const reader = entry.createReader();
  while (found.length <= MOST_FILES) {
    const children = await new Promise((resolve, reject) => reader.readEntries(resolve, reject));
    if (children.length === 0) return;
    for (const child of children) if (!child.name.startsWith(".")) await collect(child, found);
  }
}

/** Copies the user's files onto the disk, and hands them what the program saves there. */
export class Files {
  /**
   * @param {import("./disk.js").Disk} disk
   * @param {import("./messages.js").Messages} messages
   * @param {() => void} wake
   */
  constructor(disk, messages, wake) {
    Object.assign(this, { disk, messages, wake, folder: FILES });
    /** The latest downloads' contents, by path. */
    this.offered = new Map();
    disk.entries.set(FILES, { time: 0 });
  }

  /** With a number, as the browser would give it, until `suits` agrees. */
  numberedName(name, suits) {
    const [, stem, ending] = /^(.+?)(\.[^.]*)?$/s.exec(name);
    for (let number = 1; ; number++) {
      const tried = number === 1 ? name : `${stem} (${number})${ending || ""}`;
      if (suits(`${FILES}/${tried}`)) return tried;
    }
  }

  unusedName(suggestion) {
    return this.numberedName(nameOf(suggestion), (path) => !this.disk.kind(path));
  }

  /** One file or folder. The program takes a model or an assignment that it knows by name for the same one. */
  async addOne(top, files) {
    const entries = await Promise.all(
      files.map(async ([path, file]) => {
        const contents = file.size > SMALL_BYTES ? file : new Uint8Array(await file.arrayBuffer());
        return [path.slice(top.length), { size: file.size, contents, modified: file.lastModified }];
      })
    );
    const holdsThese = (place) =>
      this.disk.within(place).filter((path) => this.disk.kind(path) === "file").length === entries.length &&
      entries.every(([rest, { size, modified }]) => {
        const held = this.disk.find(place + rest);
        return held && held.size === size && held.modified === modified;
      });
    const replaces = !top.toLowerCase().endsWith(".toml") && !files.some(([path]) => isModelFile(path));
    const place = `${FILES}/${this.numberedName(top, (path) => replaces || !this.disk.kind(path) || holdsThese(path))}`;
    if (holdsThese(place)) return place;
    this.disk.remove(place, true);
    for (const [rest, entry] of entries) {
      this.disk.makeFolder(parentOf(place + rest));
      this.disk.put(place + rest, { ...entry, time: this.disk.freshTime() });
    }
    return place;
  }

  /** Resolves to the path to open: of several, a scene or an assignment, since that may name the others. */
  async add(found) {
    if (found.length > MOST_FILES) throw new Error(`That is over the limit of ${MOST_FILES} files.`);
    if (found.length === 0) throw new Error("The folder holds no files.");
    const isLooseModel = found.length > 1 && found.some(([path]) => !path.includes("/") && isModelFile(path));
    const files = isLooseModel ? found.map(([path, file]) => ["model/" + path, file]) : found;
    const places = [];
    for (const top of new Set(files.map(([path]) => topOf(path)))) {
      places.push(await this.addOne(top, files.filter(([path]) => topOf(path) === top)));
    }
    return places.find((path) => path.toLowerCase().endsWith(".toml")) || places[0];
  }

  /** Resolves to null, with a message, if they cannot be read. */
  async addOrExplain(finding) {
    try {
      return await this.add(await finding);
    } catch (error) {
      this.messages.tell(`That cannot be opened. ${error.message}`);
      return null;
    }
  }

  /** @param {DataTransfer} transfer */
  takeDrop(transfer) {
    // The transfer is empty once this event is over.
    const items = [...transfer.items].filter((item) => item.kind === "file");
    const both = items.map((item) => [item.webkitGetAsEntry(), item.getAsFile()]);
    const gather = async () => {
      const found = [];
      for (const [entry, file] of both) {
        if (entry && entry.isDirectory) await collect(entry, found);
        else found.push([file.name, file]);
      }
      return found;
    };
    return this.addOrExplain(gather());
  }

  /** Opens the browser's picker. What it returns is `done` later, and then has a `path` unless the user cancelled. */
  choose(wantsFolder, endings) {
    const choice = { done: false, path: null };
    const picker = document.getElementById("picker");
    const end = (path) => {
      picker.onchange = picker.oncancel = null;
      Object.assign(choice, { done: true, path });
      this.wake();
    };
    if (picker.oncancel) picker.oncancel();
    Object.assign(picker, { value: "", webkitdirectory: wantsFolder, accept: endings });
    picker.oncancel = () => end(null);
    picker.onchange = async () => {
      const found = [...picker.files].map((file) => [file.webkitRelativePath || file.name, file]);
      end(await this.addOrExplain(found.filter(([path]) => !path.includes("/."))));
    };
    picker.click();
    return choice;
  }

  /** Downloads what the program has saved since the last call, unless it has only saved the same again. */
  offerSaved() {
    const isNew = ([path, bytes]) => {
      const before = this.offered.get(path);
      return !before || before.length !== bytes.length || before.some((byte, i) => byte !== bytes[i]);
    };
    const paths = [...this.disk.written].filter((path) => isWithin(path, FILES) && this.disk.kind(path) === "file");
    this.disk.written.clear();
    const saved = paths.map((path) => [path, this.disk.find(path).contents]).filter(isNew);
    if (saved.length === 0) return;
    this.offered = new Map(saved);
    this.messages.download(saved.map(([path, bytes]) => [nameOf(path), bytes]));
  }
}
