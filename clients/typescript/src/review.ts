import type { CallOptions, Connection } from "./connection.js";
import { evaluationOf } from "./outcomes.js";
import type { Evaluation } from "./outcomes.js";
import type { Schemas } from "./schemas.js";
import { upload } from "./uploads.js";
import type { DataFile } from "./uploads.js";
import { json, path } from "./wire.js";

export type Reviewed = Omit<Schemas["Reviewed"], "evaluation"> & { evaluation: Evaluation | null };
export type LabelDispute = Omit<Schemas["LabelDispute"], "evaluation"> & { evaluation: Evaluation };

type Rows = Iterable<Schemas["LabelRow"]> | string | DataFile;
type QueueOptions = CallOptions & { batch?: string; size?: number };

/** The methods with which people label a calibration's items. */
export class Review {
  readonly #connection: Connection;

  constructor(connection: Connection) {
    this.#connection = connection;
  }

  /** Queues unlabelled rows, or a batch's, in a random order, and starts judging them. */
  async queue(
    name: string,
    rows: Rows = "",
    { signal, ...query }: QueueOptions = {},
  ): Promise<Schemas["ReviewReceipt"]> {
    const call = { ...upload(rows, query), signal };
    return this.#connection.json("POST", path`/v1/calibrations/${name}/review`, call);
  }

  /** Prices `queue`. Nothing is stored or spent. */
  async estimate(
    name: string,
    rows: Rows = "",
    { signal, ...query }: QueueOptions = {},
  ): Promise<Schemas["BatchEstimate"]> {
    const call = { ...upload(rows, { ...query, dry_run: true }), signal };
    return this.#connection.json("POST", path`/v1/calibrations/${name}/review`, call);
  }

  /** The items that wait for a label, without what the panel said. */
  async list(
    name: string,
    { signal, ...query }: CallOptions & { limit?: number; reviewer?: string; skipped?: boolean } = {},
  ): Promise<Schemas["ReviewQueue"]> {
    return this.#connection.json("GET", path`/v1/calibrations/${name}/review`, { query, signal });
  }

  /** Labels a waiting item, and shows what the panel said. The first answer stands. */
  async answer(
    name: string,
    id: string,
    { signal, ...answer }: Schemas["ReviewAnswer"] & CallOptions,
  ): Promise<Reviewed> {
    const reviewed = await this.#connection.json<Schemas["Reviewed"]>(
      "POST",
      path`/v1/calibrations/${name}/review/${id}`,
      { body: json(answer), signal },
    );
    return { ...reviewed, evaluation: reviewed.evaluation && evaluationOf(reviewed.evaluation) };
  }

  /** Sends a waiting item to the back of the queue. */
  async skip(name: string, id: string, { signal }: CallOptions = {}): Promise<void> {
    const call = { isRepeatable: false, signal };
    await this.#connection.text("POST", path`/v1/calibrations/${name}/review/${id}/skip`, call);
  }

  /** Erases a waiting item, without a label. */
  async discard(name: string, id: string, { signal }: CallOptions = {}): Promise<void> {
    await this.#connection.delete(path`/v1/calibrations/${name}/review/${id}`, signal);
  }

  /** Erases every item that waits, and stops judging them. */
  async clear(name: string, { signal }: CallOptions = {}): Promise<void> {
    await this.#connection.delete(path`/v1/calibrations/${name}/review`, signal);
  }

  /** The labels that the panel doubts. From then on, correcting one only trains. */
  async disputes(name: string, { signal }: CallOptions = {}): Promise<LabelDispute[]> {
    const { disputes } = await this.#connection.json<Schemas["DisputeList"]>(
      "GET",
      path`/v1/calibrations/${name}/disputes`,
      { signal },
    );
    return disputes.map((each) => ({ ...each, evaluation: evaluationOf(each.evaluation) }));
  }
}
