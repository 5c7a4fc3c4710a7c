const NAMES = new Map(
  Object.entries({
    ArrowLeft: "left",
    ArrowRight: "right",
    ArrowUp: "up",
    ArrowDown: "down",
    Home: "home",
    End: "end",
    Escape: "escape",
    Enter: "enter",
    PageUp: "page-up",
    PageDown: "page-down",
    Tab: "tab",
    Backspace: "backspace",
    Delete: "delete",
    Pause: "pause",
  })
);
/** All other keys with Ctrl or Command are the browser's, and V reaches the program as a paste. */
const OWN_CHORDS = "a c x y z left right up down home end enter backspace delete".split(" ");
/** An on-screen keyboard's Backspace is seen only if it has something to delete. */
const FILLER = "\u200b";
const PADDING = FILLER.repeat(64);

function strokeOf(event) {
  const [, letter, digit] = /^(?:Key([A-Z])|Digit(\d))$/.exec(event.code) || [];
  return {
    name: NAMES.get(event.key) || "",
    place: (letter || digit || "").toLowerCase(),
    label: /^[ -~]$/.test(event.key) ? event.key.toLowerCase() : "",
    // Windows reports AltGr as Ctrl and Alt.
    chord: (event.ctrlKey && !event.altKey) || event.metaKey,
    shift: event.shiftKey,
    repeat: event.repeat,
  };
}

/** An unseen text box takes the keys, so that input methods and on-screen keyboards work as on any page. */
export class Keyboard {
  /** @param {import("./loop.js").Loop} loop @param {import("./screen.js").Screen} screen */
  constructor(loop, screen) {
    Object.assign(this, { loop, screen, box: document.getElementById("keys"), typing: false, afterEscape: false });
    this.reset();
    this.box.addEventListener("keydown", (event) => this.takeKey(event));
    this.box.addEventListener("input", (event) => this.takeEdit(event.isComposing));
    this.box.addEventListener("compositionend", () => this.takeEdit(false));
  }

  focus() {
    this.box.focus({ preventScroll: true });
  }

  /** A phone shows its keyboard only for a box that gets the focus during a touch. */
  focusAnew() {
    if (this.typing) this.box.blur();
    this.focus();
  }

  reset() {
    this.box.value = this.sent = PADDING;
  }

  /** Is told after each frame whether one of the program's boxes is being typed in, and where its caret is. */
  follow(typing, x, y) {
    if (typing) {
      this.box.style.left = `${x / this.screen.density}px`;
      this.box.style.top = `${y / this.screen.density}px`;
    }
    if (typing === this.typing) return;
    this.typing = typing;
    // An input method would swallow the shortcuts.
    Object.assign(this.box, { readOnly: !typing, inputMode: typing ? "text" : "none" });
    this.reset();
  }

  press(stroke, text = "") {
    this.loop.send((host) => {
      host.key({ name: "", place: "", label: "", chord: false, shift: false, repeat: false, ...stroke });
      host.type(text);
    });
  }

  takeKey(event) {
    if (event.isComposing || event.keyCode === 229 || event.key === "Shift") return;
    const stroke = strokeOf(event);
    // Tab walks through the program's own controls, so Escape and then Tab is the way out of it.
    const leaves = this.afterEscape && stroke.name === "tab";
    this.afterEscape = stroke.name === "escape";
    const withAlt = event.altKey && !event.ctrlKey && !event.getModifierState("AltGraph");
    const text = [...event.key].length === 1 && !stroke.chord ? event.key : "";
    const key = stroke.name || stroke.label || stroke.place;
    const isOwnChord = OWN_CHORDS.includes(key) && (!stroke.shift || stroke.name || key === "z");
    const isOwn = stroke.chord ? isOwnChord : stroke.name || text;
    if (!isOwn || withAlt || leaves) return;
    event.preventDefault();
    this.press(stroke, text);
  }

  /** Makes the same edit in the program's box. What is being composed shows there, and is replaced as it changes. */
  takeEdit(composing) {
    const [before, after] = [this.sent, this.box.value].map((text) => [...text].filter((each) => each !== FILLER));
    // However much of the padding a key takes for one word, the user's text loses one character.
    if (this.box.value.split(FILLER).length < this.sent.split(FILLER).length) this.press({ name: "backspace" });
    let same = 0;
    while (same < before.length && before[same] === after[same]) same++;
    for (let gone = same; gone < before.length; gone++) this.press({ name: "backspace" });
    for (const character of after.slice(same)) {
      if (character === "\n") this.press({ name: "enter" });
      else this.press({}, character);
    }
    this.sent = this.box.value;
    if (!composing) this.reset();
  }
}
