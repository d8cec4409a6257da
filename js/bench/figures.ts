// Prints results.

export function median(values: number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1] ?? NaN;
}

export function megabytes(bytes: number): string {
  return (bytes / 1e6).toFixed(1);
}

export function printTable(title: string, heading: string[], rows: (string | number)[][]): void {
  const cell = (value: string | number): string => (typeof value === "number" ? value.toFixed(1) : value);
  const lines = [heading, heading.map((_, column) => (column === 0 ? "---" : "--:")), ...rows];
  console.log(`\n${title}\n\n${lines.map((line) => `| ${line.map(cell).join(" | ")} |`).join("\n")}`);
}
