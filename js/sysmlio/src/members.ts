// Inflates gzip that may have several members, and may end in zero bytes. A browser's inflater takes one member and
// refuses whatever follows it, so each member gets an inflater of its own.
//
// Nothing but inflating finds the end of a member. But its last four bytes hold its inflated size. So where the
// signature of a new member appears, or only zero bytes remain, those four are compared with what has come out.
//
// Invariant: every byte but the padding goes to an inflater, which checks it. So a wrong guess can cause an error, but
// never a smaller model.

/** Inflates one member. A write must wait until all output of the earlier writes has been read. */
type Inflater = ReadableWritablePair<Uint8Array, Uint8Array<ArrayBuffer>>;

const SIGNATURE = [0x1f, 0x8b, 0x08] as const;
const SIZE_BYTES = 4;
/** A member's size and the next signature may straddle two pieces, so this many bytes wait for the next piece. */
const HELD_BYTES = SIZE_BYTES + SIGNATURE.length - 1;
/** How many of the zero bytes that turn out not to be padding are passed on at a time. */
const ZERO_PIECE_BYTES = 8 << 10;

let createInflater = (): Inflater => new DecompressionStream("gzip");

/** Replaces the platform's inflater. */
export function supplyInflater(create: () => Inflater): void {
  createInflater = create;
}

class Member {
  readonly #inflater = createInflater();
  readonly reader = this.#inflater.readable.getReader();
  readonly writer = this.#inflater.writable.getWriter();
  /** How many bytes have been read from it. */
  size = 0;
  next: Member | undefined;

  async write(bytes: Uint8Array<ArrayBuffer>): Promise<void> {
    if (bytes.length > 0) await this.writer.write(bytes);
  }

  /** Writes the last byte apart. If that lies in the member's trailer, `size` is final afterwards. */
  async writeAndDrain(bytes: Uint8Array<ArrayBuffer>): Promise<void> {
    await this.write(bytes.subarray(0, -1));
    await this.write(bytes.subarray(-1));
  }

  /** Whether the bytes before `end` give its size, as those at the end of a member do. */
  hasSizeBefore(bytes: Uint8Array, end: number): boolean {
    return end >= SIZE_BYTES && new DataView(bytes.buffer).getUint32(end - SIZE_BYTES, true) === this.size % 2 ** 32;
  }
}

/** Takes compressed bytes through `write` and `close`, which wait until `read` has given their output. */
export class Members {
  #writing = new Member();
  #reading = this.#writing;
  /** The last bytes before `#zeros`, of which the first `#writtenBytes` have gone to the inflater. */
  #held = new Uint8Array();
  #writtenBytes = 0;
  /** How many zero bytes the input ends with so far. */
  #zeros = 0;
  /** Whether all input has gone to the inflater without an error. */
  isClosing = false;

  async read(): Promise<Uint8Array | undefined> {
    for (;;) {
      const member = this.#reading;
      const { value } = await member.reader.read();
      member.size += value?.length ?? 0;
      if (value || !member.next) return value;
      this.#reading = member.next;
    }
  }

  async write(piece: Uint8Array): Promise<void> {
    let end = piece.length;
    while (end > 0 && piece[end - 1] === 0) end--;
    if (end > 0) {
      while (this.#zeros > 0) {
        const length = Math.min(this.#zeros, ZERO_PIECE_BYTES);
        this.#zeros -= length;
        await this.#split(new Uint8Array(length));
      }
      await this.#split(piece.subarray(0, end));
    }
    this.#zeros += piece.length - end;
  }

  async close(): Promise<void> {
    const member = this.#writing;
    await member.writeAndDrain(this.#held.subarray(this.#writtenBytes));
    await member.write(new Uint8Array(Math.min(this.#zeros, this.#zerosInMember())));
    this.isClosing = true;
    await member.writer.close();
  }

  /** Makes the next `read` fail. */
  abort(reason: unknown): Promise<void> {
    return this.#writing.writer.abort(reason);
  }

  /** Passes bytes on, and begins a new member wherever one has ended. */
  async #split(piece: Uint8Array): Promise<void> {
    // This is a copy, as it must be, because an inflater may keep it and does not accept shared memory.
    const bytes = concatenate(this.#held, piece);
    let start = this.#writtenBytes;
    for (let at = bytes.indexOf(SIGNATURE[0], SIZE_BYTES); at >= 0; at = bytes.indexOf(SIGNATURE[0], at + 1)) {
      if (bytes[at + 1] !== SIGNATURE[1] || bytes[at + 2] !== SIGNATURE[2]) continue;
      const member = this.#writing;
      await member.writeAndDrain(bytes.subarray(start, at));
      start = at;
      if (!member.hasSizeBefore(bytes, at)) continue;
      this.#writing = member.next = new Member();
      await member.writer.close();
    }
    const heldStart = Math.max(bytes.length - HELD_BYTES, 0);
    await this.#writing.write(bytes.subarray(start, heldStart));
    this.#held = bytes.slice(heldStart);
    this.#writtenBytes = Math.max(start - heldStart, 0);
  }

  /** How many of the zero bytes at the end of the input belong to the last member. */
  #zerosInMember(): number {
    const held = this.#held;
    if (this.#writing.size === 0) {
      // The eight bytes of its trailer are zero. So is the byte before them, unless that ends a stored block.
      return held.at(-1) === 0xff ? 8 : 9;
    }
    const ending = concatenate(held, new Uint8Array(SIZE_BYTES));
    let zeros = 0;
    while (zeros < SIZE_BYTES && !this.#writing.hasSizeBefore(ending, held.length + zeros)) zeros++;
    return zeros;
  }
}

function concatenate(first: Uint8Array, second: Uint8Array): Uint8Array<ArrayBuffer> {
  const joined = new Uint8Array(first.length + second.length);
  joined.set(first);
  joined.set(second, first.length);
  return joined;
}
