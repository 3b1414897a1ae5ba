import type { CallOptions, Connection, WaitOptions } from "./connection.js";
import { UnfinishedError, VenireError } from "./errors.js";
import { resultOf } from "./outcomes.js";
import type { BatchResult } from "./outcomes.js";
import type { Schemas } from "./schemas.js";
import { decodeLines, lines, segment } from "./wire.js";

type Batch = Schemas["Batch"];
/** Rows, or the text of a JSON Lines file. */
type Rows = Iterable<Schemas["BatchRow"]> | string;

interface CreateOptions extends CallOptions {
  /** Give a key of your own to make a rerun of your program safe too. */
  idempotencyKey?: string;
}

const BATCHES = "/v1/batches";

/** The methods that judge many items. */
export class Batches {
  readonly #connection: Connection;

  constructor(connection: Connection) {
    this.#connection = connection;
  }

  /** Uploads rows, waits, and returns one result for each, or throws `UnfinishedError`. */
  async run(
    rows: Rows,
    options: CreateOptions & WaitOptions<Batch> = {},
  ): Promise<{ batch: Batch; results: BatchResult[] }> {
    const { id } = await this.create(rows, options);
    try {
      const batch = await this.wait(id, options);
      const results = await this.results(id, options);
      // A short list would pair results with the wrong rows.
      if (results.length !== batch.counts.total) {
        const judged = `${results.length} of ${batch.counts.total} rows have results`;
        throw new UnfinishedError(`The batch is ${batch.state}, and ${judged}.`);
      }
      return { batch, results };
    } catch (error) {
      if (error instanceof VenireError) error.message += `\nThe service keeps the batch, as ${id}.`;
      throw error;
    }
  }

  async create(rows: Rows, { idempotencyKey, signal }: CreateOptions = {}): Promise<Batch> {
    // Every attempt carries the same key, so a lost reply cannot double the batch.
    const key = idempotencyKey || crypto.getRandomValues(new Uint32Array(4)).join("-");
    const call = { body: lines(rows), headers: { "Idempotency-Key": key }, signal };
    return this.#connection.json("POST", BATCHES, call);
  }

  /** Counts calls, cost and malformed rows. Nothing is stored or spent. */
  async estimate(rows: Rows, { signal }: CallOptions = {}): Promise<Schemas["BatchEstimate"]> {
    const call = { body: lines(rows), query: { dry_run: true }, signal };
    return this.#connection.json("POST", BATCHES, call);
  }

  /** Waits until a batch is done or cancelled. */
  async wait(id: string, options: WaitOptions<Batch> = {}): Promise<Batch> {
    return this.#connection.poll(pathOf(id), isOver, options);
  }

  async get(id: string, { signal }: CallOptions = {}): Promise<Batch> {
    return this.#connection.json("GET", pathOf(id), { signal });
  }

  /** One page, newest first. Pass its `next` as `after`. */
  async list(
    options: CallOptions & { after?: string | null; limit?: number } = {},
  ): Promise<Schemas["BatchList"]> {
    const { signal, ...query } = options;
    return this.#connection.json("GET", BATCHES, { query, signal });
  }

  /** The results so far, in input order. Rows that have none yet are left out. */
  async results(id: string, { signal }: CallOptions = {}): Promise<BatchResult[]> {
    const text = await this.#connection.text("GET", `${pathOf(id)}/results`, { signal });
    return decodeLines<Schemas["BatchResult"]>(text).map(resultOf);
  }

  /** The rate with its interval, broken down `by` a metadata key. */
  async report(
    id: string,
    { signal, ...query }: CallOptions & { by?: string; confidence?: number } = {},
  ): Promise<Schemas["Report"]> {
    return this.#connection.json("GET", `${pathOf(id)}/report`, { query, signal });
  }

  /** Compares a batch with the batch whose id is `baseline`. */
  async difference(
    id: string,
    { signal, ...query }: CallOptions & { baseline: string; confidence?: number },
  ): Promise<Schemas["Difference"]> {
    return this.#connection.json("GET", `${pathOf(id)}/difference`, { query, signal });
  }

  /** Starts no more rows, and keeps the results. */
  async cancel(id: string, { signal }: CallOptions = {}): Promise<Batch> {
    return this.#connection.json("POST", `${pathOf(id)}/cancel`, { signal });
  }

  /** Judges the failed rows again, and resumes a cancelled batch. */
  async retry(
    id: string,
    { signal, ...query }: CallOptions & { allow_new_judges?: boolean } = {},
  ): Promise<Batch> {
    return this.#connection.json("POST", `${pathOf(id)}/retry`, { query, signal });
  }

  /** Stops a batch, and erases its rows and results. */
  async delete(id: string, { signal }: CallOptions = {}): Promise<void> {
    await this.#connection.text("DELETE", pathOf(id), { isRepeatable: false, signal });
  }
}

function pathOf(id: string): string {
  return `${BATCHES}/${segment(id)}`;
}

/** `finished_at` settles a state that this client does not know. */
function isOver(batch: Batch): boolean {
  return batch.state === "done" || batch.state === "cancelled" || batch.finished_at != null;
}
