/** What is added to these is read out at once. The other parts are there to be browsed. */
const ANNOUNCED = ["lesson", "homework", "explain", "slide", "narration", "notice", "problem", "focus"];

/** The canvas's running text, as unseen paragraphs for screen readers. */
export class Mirror {
  constructor() {
    this.root = document.getElementById("mirror");
    this.sections = new Map();
    // A live region must be there before its first change.
    for (const part of ANNOUNCED) this.section(part).setAttribute("aria-live", "polite");
  }

  section(part) {
    if (!this.sections.has(part)) {
      const section = this.root.appendChild(document.createElement("section"));
      section.dataset.part = part;
      this.sections.set(part, section);
    }
    return this.sections.get(part);
  }

  /** Paragraphs that stay are left in place, so that only the new ones are announced. */
  fill(section, texts) {
    for (const paragraph of [...section.children]) if (!texts.includes(paragraph.textContent)) paragraph.remove();
    texts.forEach((text, i) => {
      const there = section.children[i];
      if (there && there.textContent === text) return;
      section.insertBefore(Object.assign(document.createElement("p"), { textContent: text }), there || null);
    });
    while (section.children.length > texts.length) section.lastChild.remove();
  }

  /** @param {[string, string][]} paragraphs each with the name of its part. */
  show(paragraphs) {
    for (const [part] of paragraphs) this.section(part);
    for (const [part, section] of this.sections) {
      const texts = paragraphs.filter(([own]) => own === part).map(([, text]) => text);
      this.fill(section, texts);
      if (texts.length > 0) section.setAttribute("aria-label", part);
      else section.removeAttribute("aria-label");
    }
  }
}
