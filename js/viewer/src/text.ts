// Formats numbers, names and errors for display.

/** With commas between thousands. The first use of `Intl` would hold up the page for several frames. */
export function grouped(count: number): string {
  return String(count).replace(/\B(?=(\d{3})+$)/g, ",");
}

export function counted(count: number, noun: string): string {
  return `${grouped(count)} ${noun}${count === 1 ? "" : "s"}`;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The blocks of Unicode whose scripts are written from right to left. */
const RIGHT_TO_LEFT = String.raw`[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc\u{10800}-\u{10fff}\u{1e800}-\u{1efff}]`;
/** Such text, up to its last letter or digit before the notation's next quote or separator. */
const RIGHT_TO_LEFT_RUN = new RegExp(String.raw`(${RIGHT_TO_LEFT}(?:[^'":,\[\]\n]*[\p{L}\p{N}\p{M}])?)`, "u");
/** The invisible characters that would turn round the text after them. */
const DIRECTION_CONTROLS = /[\u200f\u202a-\u202e\u2066-\u2069]/g;

/**
 * Cuts a line of the notation so that each piece at an odd position is right-to-left text. Unless those are isolated, a
 * browser shows `part a : B` with its name and its type swapped. Characters that control direction become escapes.
 */
export function splitByDirection(text: string): string[] {
  const harmless = text.replace(DIRECTION_CONTROLS, (control) => `\\u{${control.charCodeAt(0).toString(16)}}`);
  return harmless.split(RIGHT_TO_LEFT_RUN);
}

/** The same as one string, for SVG and tooltips, which have no `<bdi>`. */
export function isolated(text: string): string {
  const pieces = splitByDirection(text);
  return pieces.map((piece, position) => (position % 2 === 1 ? `\u2067${piece}\u2069` : piece)).join("");
}
