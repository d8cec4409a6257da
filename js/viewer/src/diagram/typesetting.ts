// Measures the text of a diagram, and breaks it into lines. SVG does neither by itself.

import type { GraphNode } from "../messages.js";

/** These must match the fonts in `diagram.css`. */
const FONTS = { title: "600 13px system-ui, sans-serif", small: "12px system-ui, sans-serif" };
export type Font = keyof typeof FONTS;

export const LINE_HEIGHT = 16;
/** The room between the border of a box and its text. */
export const PADDING = 8;
/** A longer text is cut before it is measured, since only its start is shown. */
const MAX_MEASURED_UNITS = 4000;

const canvas = document.createElement("canvas").getContext("2d");

export function widthOf(text: string, font: Font = "small"): number {
  if (canvas) canvas.font = FONTS[font];
  return Math.ceil(canvas?.measureText(text).width ?? 8 * text.length);
}

export function widest(lines: string[], font: Font = "small"): number {
  return Math.max(0, ...lines.map((line) => widthOf(line, font)));
}

/** Breaks a text at spaces, and a word that is too wide for a line anywhere. What does not fit ends in `…`. */
export function wrap(text: string, maxWidth: number, maxLines: number, font: Font = "small"): string[] {
  // A symbol such as `:>` stays with the name after it.
  const words =
    text
      .slice(0, MAX_MEASURED_UNITS)
      .replace(/\s+/g, " ")
      .match(/(?:[:>]+ )?\S+/g) ?? [];
  const lines: string[] = [];
  for (const word of words) {
    const longer = `${lines.at(-1)} ${word}`;
    if (lines.length > 0 && widthOf(longer, font) <= maxWidth) lines[lines.length - 1] = longer;
    // A name is easier to read whole, so it may stick out by half.
    else lines.push(...breakWord(word, 1.5 * maxWidth, font));
    if (lines.length > maxLines) break;
  }
  if (lines.length <= maxLines && text.length <= MAX_MEASURED_UNITS) return lines;
  const shown = lines.slice(0, maxLines);
  return [...shown.slice(0, -1), `${shown.at(-1)}…`];
}

function breakWord(word: string, maxWidth: number, font: Font): string[] {
  const pieceCount = Math.ceil(widthOf(word, font) / maxWidth);
  if (pieceCount <= 1) return [word];
  const characters = [...word];
  const length = Math.ceil(characters.length / pieceCount);
  return Array.from({ length: pieceCount }, (_, piece) =>
    characters.slice(piece * length, (piece + 1) * length).join(""),
  );
}

/** The name of a port. A long one is a path, which is shortened at its start. */
export function portName(title: string, maxWidth: number): string {
  const characters = [...title.slice(-maxWidth).replace(/\s+/g, " ")];
  if (widthOf(title) <= maxWidth) return characters.join("");
  while (widthOf(`…${characters.join("")}`) > maxWidth) characters.shift();
  const rest = characters.join("");
  // What is left of a step that was cut would only confuse.
  return `…${rest.slice(rest.indexOf(".") + 1)}`;
}

/** One entry of a compartment, which may take several lines. */
export interface Entry {
  lines: string[];
  text: string;
  index?: number;
}

export interface SetCompartment {
  title: string;
  entries: Entry[];
  height: number;
}

/** The text of a box, broken into lines. */
export interface SetBox {
  keyword: string;
  titleLines: string[];
  headingHeight: number;
  compartments: SetCompartment[];
  compartmentsHeight: number;
  width: number;
}

export function setBox(node: GraphNode, isSubject: boolean): SetBox {
  const lineWidth = isSubject ? 460 : 250;
  const [keyword = ""] = wrap(node.keyword && `«${node.keyword}»`, lineWidth, 1);
  const titleLines = wrap(node.title, lineWidth, 3, "title");
  const compartments = node.compartments.map(({ title, lines, more }) => {
    const maxLines = title === "text" ? (isSubject ? 40 : 6) : isSubject ? 8 : 2;
    const entries: Entry[] = lines.map(({ text, index }) => ({ text, index, lines: wrap(text, lineWidth, maxLines) }));
    if (more > 0) entries.push({ text: `${more} more`, lines: [`… ${more} more`], index: node.index });
    const lineCount = entries.reduce((count, entry) => count + entry.lines.length, title ? 1 : 0);
    return { title, entries, height: lineCount * LINE_HEIGHT + PADDING };
  });
  const allLines = compartments.flatMap(({ title, entries }) => [title, ...entries.flatMap((entry) => entry.lines)]);
  return {
    keyword,
    titleLines,
    headingHeight: Math.max(1, titleLines.length + (keyword ? 1 : 0)) * LINE_HEIGHT + 1.5 * PADDING,
    compartments,
    compartmentsHeight: compartments.reduce((height, compartment) => height + compartment.height, 0),
    width: Math.max(56, widest([keyword, ...allLines]), widest(titleLines, "title")) + 3 * PADDING,
  };
}
