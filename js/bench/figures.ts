// Summarises measurements, and prints them as Markdown tables.

export function median(values: number[]): number {
  const sorted = values.toSorted((left, right) => left - right);
  return sorted[Math.floor(sorted.length / 2)] ?? NaN;
}

export function megabytes(bytes: number): string {
  return (bytes / 1e6).toFixed(1);
}

export function printTable(title: string, heading: string[], rows: (string | number)[][]): void {
  const cell = (value: string | number): string => (typeof value === "number" ? value.toFixed(1) : value);
  const alignments = heading.map((_, column) => (column === 0 ? "---" : "--:"));
  console.log(`\n${title}\n`);
  for (const row of [heading, alignments, ...rows]) console.log(`| ${row.map(cell).join(" | ")} |`);
}
