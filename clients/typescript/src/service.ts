import type { CallOptions, Connection } from "./connection.js";
import type { Schemas } from "./schemas.js";

/** The methods that ask what the service offers, and how it is. */
export class Service {
  readonly #connection: Connection;

  constructor(connection: Connection) {
    this.#connection = connection;
  }

  async judges({ signal }: CallOptions = {}): Promise<Schemas["JudgeList"]> {
    return this.#connection.json("GET", "/v1/judges", { signal });
  }

  async panels({ signal }: CallOptions = {}): Promise<Schemas["PanelList"]> {
    return this.#connection.json("GET", "/v1/panels", { signal });
  }

  async rubrics({ signal }: CallOptions = {}): Promise<Schemas["RubricList"]> {
    return this.#connection.json("GET", "/v1/rubrics", { signal });
  }

  async health({ signal }: CallOptions = {}): Promise<Schemas["Health"]> {
    return this.#connection.json("GET", "/healthz", { signal });
  }

  /** Throws `UnavailableError` while the replica loads its local judges, or drains. */
  async readiness({ signal }: CallOptions = {}): Promise<Schemas["Health"]> {
    return this.#connection.json("GET", "/readyz", { signal });
  }

  /** Prometheus's text. */
  async metrics({ signal }: CallOptions = {}): Promise<string> {
    return this.#connection.text("GET", "/metrics", { signal });
  }
}
