// The package's error class. Programs tell errors apart by `kind`, and the message is only for people.

/** What went wrong, in broad terms. The first ten are the same in every language binding. */
export type ErrorKind =
  | "io"
  | "syntax"
  | "truncated"
  | "not-a-model"
  | "limit"
  | "unsupported-version"
  | "out-of-memory"
  | "unknown-name"
  | "invalid-edit"
  | "server"
  | "not-available"
  | "disposed"
  | "removed"
  | "internal";

type Details = Partial<Omit<SysmlError, "kind" | "name" | "message" | "stack">>;

/** An error with its cause and, where known, its place. The message holds both. */
export class SysmlError extends Error {
  override readonly name = "SysmlError";
  readonly kind: ErrorKind;
  /** The name of the file, or the URL. */
  declare readonly input?: string;
  /** The byte offset from 0, counted after gzip and UTF-16 are undone. */
  declare readonly offset?: number;
  /** The line from 1, in JSON and in text. */
  declare readonly line?: number;
  /** The column from 1: in bytes in JSON, and in characters in text. */
  declare readonly column?: number;
  /** In JSON, what leads up to the fault, ending with it. In text, the line of the fault. */
  declare readonly excerpt?: string;
  /** The id of the element concerned. */
  declare readonly element?: string;
  /** The key or property concerned. */
  declare readonly property?: string;
  /** The status of a failed HTTP response. */
  declare readonly status?: number;

  /** @internal */
  constructor(kind: ErrorKind, message: string, details: Details = {}) {
    super(message);
    this.kind = kind;
    Object.assign(this, details);
  }
}

/** @internal */
export function messageOf(cause: unknown): string {
  return cause instanceof Error ? cause.message : String(cause);
}
