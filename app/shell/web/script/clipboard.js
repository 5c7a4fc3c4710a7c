/** A page may read the clipboard only as the user pastes, and write to it only soon after a click or a key. */
export class Clipboard {
  /** @param {import("./messages.js").Messages} messages @param {() => void} pressPaste */
  constructor(messages, pressPaste) {
    Object.assign(this, { messages, pressPaste });
    /** One for each Ctrl+V that the program has yet to see. */
    this.pasted = [];
  }

  paste(text) {
    // A paste that nothing took must not turn up in a later one.
    this.pasted = [...this.pasted.filter(({ time }) => time > Date.now() - 1000), { text, time: Date.now() }];
    this.pressPaste();
  }

  /** What was pasted, or else null; it then asks the browser, and pastes the answer. */
  take() {
    if (this.pasted.length > 0) return this.pasted.shift().text;
    const ask = async () => this.paste(await navigator.clipboard.readText());
    ask().catch(() => this.messages.tell("The browser does not let this page read the clipboard. Press Ctrl+V."));
    return null;
  }

  put(text) {
    // Unlike navigator.clipboard, this needs neither HTTPS nor the permission of a page round this one.
    const fill = (event) => {
      event.clipboardData.setData("text/plain", text);
      event.preventDefault();
    };
    document.addEventListener("copy", fill);
    const copied = document.execCommand("copy");
    document.removeEventListener("copy", fill);
    if (!copied) this.messages.showText("The browser does not let this page write to the clipboard. Copy this.", text);
  }
}
