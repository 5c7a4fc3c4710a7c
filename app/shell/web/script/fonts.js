/** No font has this one, so it shows how the browser draws a missing character. */
const NONCHARACTER = 0x10ffff;

const sameBytes = (a, b) => a.length === b.length && a.every((byte, i) => byte === b[i]);

/** Draws the characters that the program's own fonts lack. */
export class Fonts {
  render(character, bold, pixels) {
    if (!this.context) this.context = document.createElement("canvas").getContext("2d", { willReadFrequently: true });
    const { context } = this;
    const text = String.fromCodePoint(character);
    const font = `${bold ? "bold " : ""}${pixels}px sans-serif`;
    context.font = font;
    const ink = context.measureText(text);
    const left = Math.floor(-ink.actualBoundingBoxLeft) - 1;
    const top = Math.floor(-ink.actualBoundingBoxAscent) - 1;
    const width = Math.max(1, Math.ceil(ink.actualBoundingBoxRight) + 1 - left);
    const height = Math.max(1, Math.ceil(ink.actualBoundingBoxDescent) + 1 - top);
    // A new size clears the canvas and its settings.
    Object.assign(context.canvas, { width, height });
    Object.assign(context, { font, fillStyle: "white" }).fillText(text, -left, -top);
    return { left, top, width, advance: ink.width, pixels: context.getImageData(0, 0, width, height).data };
  }

  /** As DrawnCharacter in app/platform/system_fonts.h, or null. */
  draw(character, bold, pixels) {
    const drawn = this.render(character, bold, pixels);
    if (sameBytes(drawn.pixels, this.render(NONCHARACTER, bold, pixels).pixels)) return null;
    const isTinted = (byte, i) => i % 4 < 3 && byte < 200 && drawn.pixels[i - (i % 4) + 3] > 128;
    return { ...drawn, coloured: drawn.pixels.some(isTinted) };
  }
}
