import type { CallOptions, Connection, WaitOptions } from "./connection.js";
import { UnfinishedError } from "./errors.js";
import type { Schemas } from "./schemas.js";
import { upload } from "./uploads.js";
import type { DataFile } from "./uploads.js";
import { decodeLines, json, lines, path } from "./wire.js";

type State = Schemas["CalibrationState"];
type Label = Schemas["LabelRow"];
type StoredLabel = Schemas["StoredLabel"];

/** The methods that fit a panel to labels. */
export class Calibrations {
  readonly #connection: Connection;

  constructor(connection: Connection) {
    this.#connection = connection;
  }

  /** Makes a calibration, or sets its scope. To reword its `criteria`, set `keep_labels`. */
  async put(
    name: string,
    options: Schemas["CalibrationScope"] & CallOptions & { keep_labels?: boolean },
  ): Promise<State> {
    const { signal, keep_labels, ...scope } = options;
    const call = { body: json(scope), query: { keep_labels }, signal };
    return this.#connection.json("PUT", path`/v1/calibrations/${name}`, call);
  }

  async get(name: string, { signal }: CallOptions = {}): Promise<State> {
    return this.#connection.json("GET", path`/v1/calibrations/${name}`, { signal });
  }

  /** One page, by name. Pass its `next` as `after`. */
  async list(
    options: CallOptions & { after?: string | null; limit?: number } = {},
  ): Promise<Schemas["CalibrationList"]> {
    const { signal, ...query } = options;
    return this.#connection.json("GET", "/v1/calibrations", { query, signal });
  }

  /** Erases a calibration, with its labels and its versions. */
  async delete(name: string, { signal }: CallOptions = {}): Promise<void> {
    await this.#connection.delete(path`/v1/calibrations/${name}`, signal);
  }

  /** Stores labelled rows. The receipt lists those that conflict or are malformed. */
  async addLabels(
    name: string,
    rows: Iterable<Label> | string | DataFile,
    { signal, ...query }: CallOptions & { replace?: boolean } = {},
  ): Promise<Schemas["LabelReceipt"]> {
    const call = { ...upload(rows, query), signal };
    return this.#connection.json("POST", path`/v1/calibrations/${name}/labels`, call);
  }

  /** The labels, each with its `id`, in a form that `addLabels` takes. */
  async labels(name: string, { signal }: CallOptions = {}): Promise<Label[]> {
    const text = this.#connection.text("GET", path`/v1/calibrations/${name}/labels`, { signal });
    return decodeLines(await text);
  }

  /** One label, with who gave it and when, and what it said before. */
  async label(name: string, id: string, options: CallOptions = {}): Promise<StoredLabel> {
    const call = { signal: options.signal };
    return this.#connection.json("GET", path`/v1/calibrations/${name}/labels/${id}`, call);
  }

  /** Corrects a label or its note. Once the panel's verdict was shown, that only trains. */
  async changeLabel(
    name: string,
    id: string,
    { signal, ...change }: Schemas["LabelChange"] & CallOptions,
  ): Promise<StoredLabel> {
    const call = { body: json(change), signal };
    return this.#connection.json("PUT", path`/v1/calibrations/${name}/labels/${id}`, call);
  }

  /** Erases every label, and stops a fit under way. Versions stay. */
  async deleteLabels(name: string, { signal }: CallOptions = {}): Promise<void> {
    await this.#connection.delete(path`/v1/calibrations/${name}/labels`, signal);
  }

  /** The labels as a JSON Lines file of chats, for training a judge. */
  async exportFineTuning(name: string, { signal }: CallOptions = {}): Promise<string> {
    return this.#connection.text("GET", path`/v1/calibrations/${name}/fine-tuning`, { signal });
  }

  /** Prices a fit on the stored labels and on `rows`. Nothing is stored or spent. */
  async estimateFit(
    name: string,
    rows: Iterable<Label> | string | DataFile = "",
    { signal, familiarity }: CallOptions & { familiarity?: boolean } = {},
  ): Promise<Schemas["BatchEstimate"]> {
    const call = { ...upload(rows, { dry_run: true, familiarity }), signal };
    return this.#connection.json("POST", path`/v1/calibrations/${name}/fit`, call);
  }

  async deleteLabel(name: string, id: string, { signal }: CallOptions = {}): Promise<void> {
    await this.#connection.delete(path`/v1/calibrations/${name}/labels/${id}`, signal);
  }

  /** Fits and waits. Throws `UnfinishedError` unless a new version is active afterwards. */
  async runFit(name: string, options: WaitOptions<State> = {}): Promise<State> {
    const before = await this.get(name, options);
    await this.fit(name, options);
    const isIdle = ({ state }: State) => state !== "fitting";
    const after = await this.#connection.poll(path`/v1/calibrations/${name}`, isIdle, options);
    if (after.error || after.version === before.version) {
      const cause = after.error?.detail ?? "It was cancelled.";
      throw new UnfinishedError(`The fit made no new version. ${cause}`);
    }
    return after;
  }

  /** Starts a fit, and returns at once. `activate: false` stages the new version. */
  async fit(name: string, options: CallOptions & { activate?: boolean } = {}): Promise<State> {
    const { activate, signal } = options;
    const call = { query: { activate }, isRepeatable: false, signal };
    return this.#connection.json("POST", path`/v1/calibrations/${name}/fit`, call);
  }

  async cancelFit(name: string, { signal }: CallOptions = {}): Promise<State> {
    return this.#connection.json("POST", path`/v1/calibrations/${name}/fit/cancel`, { signal });
  }

  async versions(name: string, { signal }: CallOptions = {}): Promise<Schemas["VersionList"]> {
    return this.#connection.json("GET", path`/v1/calibrations/${name}/versions`, { signal });
  }

  /** The text of a file to import or mount. It holds no item and no label. */
  async exportVersion(name: string, version: number, options: CallOptions = {}): Promise<string> {
    const call = { signal: options.signal };
    return this.#connection.text("GET", path`/v1/calibrations/${name}/versions/${version}`, call);
  }

  /** Imports and activates a version. This makes the calibration if need be. */
  async importVersion(name: string, text: string, { signal }: CallOptions = {}): Promise<State> {
    const call = { body: { type: "application/json", text }, isRepeatable: false, signal };
    return this.#connection.json("POST", path`/v1/calibrations/${name}/versions`, call);
  }

  /** Every stored calibration as one file, which holds the labels' text. */
  async backup({ signal }: CallOptions = {}): Promise<string> {
    return this.#connection.text("GET", "/v1/backup", { signal });
  }

  /** Merges a backup into what is stored. It deletes nothing, and calls no judge. */
  async restore(backup: string, { signal }: CallOptions = {}): Promise<Schemas["RestoreReceipt"]> {
    return this.#connection.json("POST", "/v1/restore", { body: lines(backup), signal });
  }

  /** Rolls back, or forward, to a version. */
  async activate(name: string, version: number, { signal }: CallOptions = {}): Promise<State> {
    return this.#connection.json(
      "POST",
      path`/v1/calibrations/${name}/versions/${version}/activate`,
      { signal },
    );
  }
}
