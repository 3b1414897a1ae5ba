import { idempotencyHeader } from "./connection.js";
import type { CallOptions, Connection, CreateOptions, WaitOptions } from "./connection.js";
import { UnfinishedError, VenireError } from "./errors.js";
import { resultOf } from "./outcomes.js";
import type { BatchResult } from "./outcomes.js";
import type { Schemas } from "./schemas.js";
import { upload } from "./uploads.js";
import type { DataFile } from "./uploads.js";
import { decodeLines, path } from "./wire.js";

type Batch = Schemas["Batch"];
/** Rows, the text of a JSON Lines file, or any other file. */
type Rows = Iterable<Schemas["BatchRow"]> | string | DataFile;

interface BatchOptions extends CreateOptions {
  name?: string;
}

interface ResultFilter {
  status?: BatchResult["status"];
  verdict?: string | number;
  after?: number;
  limit?: number;
  include?: "request";
}

/** The methods that judge many items. */
export class Batches {
  readonly #connection: Connection;

  constructor(connection: Connection) {
    this.#connection = connection;
  }

  /** Uploads rows, waits, and returns one result for each, or throws `UnfinishedError`. */
  async run(
    rows: Rows,
    options: BatchOptions & WaitOptions<Batch> = {},
  ): Promise<{ batch: Batch; results: BatchResult[] }> {
    const { id } = await this.create(rows, options);
    try {
      const batch = await this.wait(id, options);
      const results = await this.results(id, { signal: options.signal });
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

  async create(rows: Rows, options: BatchOptions = {}): Promise<Batch> {
    const { idempotencyKey, signal, name } = options;
    const query = { name };
    const call = { ...upload(rows, query), headers: idempotencyHeader(idempotencyKey), signal };
    return this.#connection.json("POST", "/v1/batches", call);
  }

  /** Counts calls, cost and malformed rows. Nothing is stored or spent. */
  async estimate(rows: Rows, { signal }: CallOptions = {}): Promise<Schemas["BatchEstimate"]> {
    const call = { ...upload(rows, { dry_run: true }), signal };
    return this.#connection.json("POST", "/v1/batches", call);
  }

  /** Waits until a batch is done or cancelled. */
  async wait(id: string, options: WaitOptions<Batch> = {}): Promise<Batch> {
    return this.#connection.poll(path`/v1/batches/${id}`, isOver, options);
  }

  async get(id: string, { signal }: CallOptions = {}): Promise<Batch> {
    return this.#connection.json("GET", path`/v1/batches/${id}`, { signal });
  }

  /** One page, newest first. Pass its `next` as `after`. */
  async list(
    options: CallOptions & { after?: string | null; limit?: number } = {},
  ): Promise<Schemas["BatchList"]> {
    const { signal, ...query } = options;
    return this.#connection.json("GET", "/v1/batches", { query, signal });
  }

  /**
   * The results so far, in input order. Rows that have none yet are left out.
   *
   * For the next page, pass the last result's `line` as `after`.
   */
  async results(id: string, options: CallOptions & ResultFilter = {}): Promise<BatchResult[]> {
    const { signal, status, verdict, after, limit, include } = options;
    const call = { query: { status, verdict, after, limit, include }, signal };
    const text = await this.#connection.text("GET", path`/v1/batches/${id}/results`, call);
    return decodeLines<Schemas["BatchResult"]>(text).map(resultOf);
  }

  /** The results so far as a file. It has the rows' text where history does. */
  async export(
    id: string,
    { signal, ...query }: CallOptions & { format?: "csv" | "jsonl" | "xlsx" | "parquet" } = {},
  ): Promise<Uint8Array> {
    return this.#connection.bytes("GET", path`/v1/batches/${id}/export`, { query, signal });
  }

  /** The rate with its interval, broken down `by` metadata keys, as in `day,version`. */
  async report(
    id: string,
    { signal, ...query }: CallOptions & { by?: string; confidence?: number } = {},
  ): Promise<Schemas["Report"]> {
    return this.#connection.json("GET", path`/v1/batches/${id}/report`, { query, signal });
  }

  /** Compares a batch with the batch whose id is `baseline`. */
  async difference(
    id: string,
    { signal, ...query }: CallOptions & { baseline: string; confidence?: number },
  ): Promise<Schemas["Difference"]> {
    return this.#connection.json("GET", path`/v1/batches/${id}/difference`, { query, signal });
  }

  /** Starts no more rows, and keeps the results. */
  async cancel(id: string, { signal }: CallOptions = {}): Promise<Batch> {
    return this.#connection.json("POST", path`/v1/batches/${id}/cancel`, { signal });
  }

  /** Judges the failed rows again, and resumes a cancelled batch. */
  async retry(
    id: string,
    { signal, ...query }: CallOptions & { allow_new_judges?: boolean } = {},
  ): Promise<Batch> {
    return this.#connection.json("POST", path`/v1/batches/${id}/retry`, { query, signal });
  }

  /** Stops a batch, and erases its rows and results. */
  async delete(id: string, { signal }: CallOptions = {}): Promise<void> {
    await this.#connection.delete(path`/v1/batches/${id}`, signal);
  }
}

/** A cancelled batch has no `finished_at` while calls are in flight and its cost still rises. */
function isOver(batch: Batch): boolean {
  return batch.state === "done" || batch.finished_at != null;
}
