// Formats numbers and names for display.

const MAX_CHARACTERS = 40;

/** With commas between thousands. The first use of `Intl` would hold up the page for several frames. */
export function grouped(count: number): string {
  return String(count).replace(/\B(?=(\d{3})+$)/g, ",");
}

export function counted(count: number, noun: string): string {
  return `${grouped(count)} ${noun}${count === 1 ? "" : "s"}`;
}

/** One line that fits a box of the diagram. */
export function shorten(text: string): string {
  // The first cut avoids working through a text that may be very long.
  const characters = [...text.slice(0, 4 * MAX_CHARACTERS).replace(/\s+/g, " ")];
  const shown = characters.slice(0, MAX_CHARACTERS).join("");
  return characters.length > MAX_CHARACTERS ? `${shown}…` : shown;
}
