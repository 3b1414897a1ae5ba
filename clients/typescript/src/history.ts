import type { CallOptions, Connection } from "./connection.js";
import { storedOf } from "./outcomes.js";
import type { StoredEvaluation } from "./outcomes.js";
import type { Schemas } from "./schemas.js";
import { decode, decodeLines, json, path } from "./wire.js";

type Stored = Schemas["StoredEvaluation"];
type Period = { since?: Date | string; until?: Date | string };

/** Which stored evaluations. */
export interface Traffic extends CallOptions, Period {
  monitor?: string;
  metadata?: Record<string, string | number | boolean>;
}

export interface Selection extends Traffic {
  status?: StoredEvaluation["status"];
  verdict?: string | number;
  batch?: string;
  labelled?: boolean;
}

/** The methods that watch live traffic. */
export class History {
  readonly #connection: Connection;

  constructor(connection: Connection) {
    this.#connection = connection;
  }

  /** Queues a request, and returns at once. Null where its `sample_rate` passed it over. */
  async submit(
    asked: Schemas["EvaluationRequest"] & CallOptions,
  ): Promise<Schemas["QueuedEvaluation"] | null> {
    const { signal, ...request } = asked;
    const headers = { Prefer: "respond-async" };
    const call = { body: json(request), headers, isRepeatable: false, signal };
    const text = await this.#connection.text("POST", "/v1/evaluations", call);
    return text ? decode(text) : null;
  }

  async get(id: string, { signal }: CallOptions = {}): Promise<StoredEvaluation> {
    return storedOf(await this.#connection.json("GET", path`/v1/evaluations/${id}`, { signal }));
  }

  /** Waits until a queued request has its result. */
  async wait(
    id: string,
    options: CallOptions & { waitSeconds?: number } = {},
  ): Promise<StoredEvaluation> {
    const isDone = (stored: Stored) => Boolean(stored.evaluation ?? stored.error);
    return storedOf(await this.#connection.poll(path`/v1/evaluations/${id}`, isDone, options));
  }

  /** One page, newest first. Pass its `next` as `after`. */
  async list(
    options: Selection & { after?: string | null; limit?: number } = {},
  ): Promise<{ items: StoredEvaluation[]; next: string | null }> {
    const call = callOf(options);
    const page = await this.#connection.json<Schemas["EvaluationList"]>("GET", "/v1/evaluations", call);
    return { items: page.items.map(storedOf), next: page.next };
  }

  /** Stored requests and their labels, oldest first, as rows for `batches.run`. */
  async export(selection: Selection = {}): Promise<Schemas["BatchRow"][]> {
    const call = callOf(selection);
    return decodeLines(await this.#connection.text("GET", "/v1/evaluations/export", call));
  }

  /** Attaches the right answer. A `calibration` gets the item and its label too. */
  async label(
    id: string,
    { signal, ...answer }: Schemas["LabelAnswer"] & CallOptions,
  ): Promise<StoredEvaluation> {
    const call = { body: json(answer), signal };
    return storedOf(await this.#connection.json("PUT", path`/v1/evaluations/${id}/label`, call));
  }

  async delete(id: string, { signal }: CallOptions = {}): Promise<void> {
    await this.#connection.delete(path`/v1/evaluations/${id}`, signal);
  }

  /** Draws requests at random, to be labelled by id or in a calibration's review queue. */
  async sample(
    options: Omit<Schemas["SampleRequest"], keyof Period> & Period & CallOptions,
  ): Promise<Schemas["Sample"]> {
    const { signal, ...asked } = options;
    const call = { body: json(asked), isRepeatable: false, signal };
    return this.#connection.json("POST", "/v1/samples", call);
  }

  /** `by` takes `hour` or `day`, `monitor`, and up to three `metadata.KEY`. */
  async trends(
    options: Traffic & { by?: string | readonly string[]; confidence?: number } = {},
  ): Promise<Schemas["Trend"]> {
    return this.#connection.json("GET", "/v1/trends", callOf(options));
  }
}

function callOf({ signal, metadata = {}, since, until, ...rest }: Traffic) {
  const text = (moment?: Date | string) => (moment instanceof Date ? moment.toISOString() : moment);
  const filters = Object.entries(metadata).map(([key, value]) => [`metadata.${key}`, value]);
  const query = { ...rest, since: text(since), until: text(until), ...Object.fromEntries(filters) };
  return { query, signal };
}
