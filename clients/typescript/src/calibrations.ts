import type { CallOptions, Connection, WaitOptions } from "./connection.js";
import { UnfinishedError } from "./errors.js";
import type { Schemas } from "./schemas.js";
import { decodeLines, json, lines, segment } from "./wire.js";

type State = Schemas["CalibrationState"];
type Label = Schemas["LabelRow"];

const CALIBRATIONS = "/v1/calibrations";

/** The methods that fit a panel to labels. */
export class Calibrations {
  readonly #connection: Connection;

  constructor(connection: Connection) {
    this.#connection = connection;
  }

  /** Makes a calibration, or sets its scope. */
  async put(name: string, options: Schemas["CalibrationScope"] & CallOptions): Promise<State> {
    const { signal, ...scope } = options;
    return this.#connection.json("PUT", pathOf(name), { body: json(scope), signal });
  }

  async get(name: string, { signal }: CallOptions = {}): Promise<State> {
    return this.#connection.json("GET", pathOf(name), { signal });
  }

  /** One page, by name. Pass its `next` as `after`. */
  async list(
    options: CallOptions & { after?: string | null; limit?: number } = {},
  ): Promise<Schemas["CalibrationList"]> {
    const { signal, ...query } = options;
    return this.#connection.json("GET", CALIBRATIONS, { query, signal });
  }

  /** Erases a calibration, with its labels and its versions. */
  async delete(name: string, { signal }: CallOptions = {}): Promise<void> {
    await this.#connection.text("DELETE", pathOf(name), { isRepeatable: false, signal });
  }

  /** Stores labelled rows. The receipt lists those that conflict or are malformed. */
  async addLabels(
    name: string,
    rows: Iterable<Label> | string,
    { signal, ...query }: CallOptions & { replace?: boolean } = {},
  ): Promise<Schemas["LabelReceipt"]> {
    const call = { body: lines(rows), query, signal };
    return this.#connection.json("POST", `${pathOf(name)}/labels`, call);
  }

  /** The labels, each with its `id`, in a form that `addLabels` takes. */
  async labels(name: string, { signal }: CallOptions = {}): Promise<Label[]> {
    return decodeLines(await this.#connection.text("GET", `${pathOf(name)}/labels`, { signal }));
  }

  async deleteLabel(name: string, id: string, { signal }: CallOptions = {}): Promise<void> {
    const path = `${pathOf(name)}/labels/${segment(id)}`;
    await this.#connection.text("DELETE", path, { isRepeatable: false, signal });
  }

  /** Fits and waits. Throws `UnfinishedError` unless a new version is active afterwards. */
  async runFit(name: string, options: WaitOptions<State> = {}): Promise<State> {
    const before = await this.get(name, options);
    await this.fit(name, options);
    const isIdle = ({ state }: State) => state !== "fitting";
    const after = await this.#connection.poll(pathOf(name), isIdle, options);
    if (after.error || after.version === before.version) {
      const cause = after.error?.detail ?? "It was cancelled.";
      throw new UnfinishedError(`The fit made no new version. ${cause}`);
    }
    return after;
  }

  /** Starts a fit, and returns at once. */
  async fit(name: string, { signal }: CallOptions = {}): Promise<State> {
    return this.#connection.json("POST", `${pathOf(name)}/fit`, { isRepeatable: false, signal });
  }

  async cancelFit(name: string, { signal }: CallOptions = {}): Promise<State> {
    return this.#connection.json("POST", `${pathOf(name)}/fit/cancel`, { signal });
  }

  async versions(name: string, { signal }: CallOptions = {}): Promise<Schemas["VersionList"]> {
    return this.#connection.json("GET", `${pathOf(name)}/versions`, { signal });
  }

  /** The text of a file to import or mount. It holds no item and no label. */
  async exportVersion(name: string, version: number, options: CallOptions = {}): Promise<string> {
    return this.#connection.text("GET", versionPath(name, version), { signal: options.signal });
  }

  /** Imports and activates a version. This makes the calibration if need be. */
  async importVersion(name: string, text: string, { signal }: CallOptions = {}): Promise<State> {
    const call = { body: { type: "application/json", text }, isRepeatable: false, signal };
    return this.#connection.json("POST", `${pathOf(name)}/versions`, call);
  }

  /** Rolls back, or forward, to a version. */
  async activate(name: string, version: number, { signal }: CallOptions = {}): Promise<State> {
    return this.#connection.json("POST", `${versionPath(name, version)}/activate`, { signal });
  }
}

function pathOf(name: string): string {
  return `${CALIBRATIONS}/${segment(name)}`;
}

function versionPath(name: string, version: number): string {
  return `${pathOf(name)}/versions/${segment(String(version))}`;
}
