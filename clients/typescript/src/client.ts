import { Batches } from "./batches.js";
import { Calibrations } from "./calibrations.js";
import { Connection } from "./connection.js";
import type { CallOptions, ClientOptions } from "./connection.js";
import { evaluationOf } from "./outcomes.js";
import type { Evaluation, Gated, Ranked, Scored } from "./outcomes.js";
import type { CheckOptions, Options, Schemas, ScoreOptions } from "./schemas.js";
import { json } from "./wire.js";

type Request = Schemas["EvaluationRequest"];
/** The model that wrote an output. Its family is recused, and no judge sees the name. */
type Author = string | null | undefined;
type OfOne = CallOptions & { author?: Author };
type OfMany = CallOptions & { authors?: readonly Author[] };

export class Client {
  readonly batches: Batches;
  readonly calibrations: Calibrations;
  readonly #connection: Connection;

  constructor(options: ClientOptions = {}) {
    this.#connection = new Connection(options);
    this.batches = new Batches(this.#connection);
    this.calibrations = new Calibrations(this.#connection);
  }

  /** Asks whether one output passes. */
  async check(
    output: unknown,
    { author, ...options }: CheckOptions & OfOne = {},
  ): Promise<Evaluation<"pass" | "fail", Scored & Gated>> {
    return this.#evaluate({ ...options, task: "check", candidates: [{ output, author }] });
  }

  /** Asks for one output's score on `scale`, by default from 1 to 5. */
  async score(
    output: unknown,
    { author, ...options }: ScoreOptions & OfOne = {},
  ): Promise<Evaluation<number, Scored & Gated>> {
    return this.#evaluate({ ...options, task: "score", candidates: [{ output, author }] });
  }

  /** Asks which of two outputs is better. */
  async compare(
    a: unknown,
    b: unknown,
    { authors, ...options }: Options & OfMany = {},
  ): Promise<Evaluation<"a" | "b" | "tie", Scored>> {
    const candidates = candidatesOf([a, b], authors);
    return this.#evaluate({ ...options, task: "compare", candidates });
  }

  /** Asks which of `labels` fits one output. A `calibration` supplies its own. */
  async classify(
    output: unknown,
    { author, ...options }: Options & OfOne & Pick<Request, "labels">,
  ): Promise<Evaluation<string, unknown>> {
    return this.#evaluate({ ...options, task: "classify", candidates: [{ output, author }] });
  }

  /** Asks for the indexes of 3 to 8 outputs, best first. `places` shows any ties. */
  async rank(
    outputs: readonly unknown[],
    { authors, ...options }: Options & OfMany = {},
  ): Promise<Evaluation<number[], Ranked>> {
    return this.#evaluate({ ...options, task: "rank", candidates: candidatesOf(outputs, authors) });
  }

  /** Sends a request as it stands. */
  async evaluate(request: Request & CallOptions): Promise<Evaluation> {
    return this.#evaluate(request);
  }

  async #evaluate<Verdict, More>(asked: Request & CallOptions): Promise<Evaluation<Verdict, More>> {
    const { signal, ...request } = asked;
    const call = { body: json(request), deadlineSeconds: request.timeout_seconds, signal };
    const reply = this.#connection.json<Schemas["Evaluation"]>("POST", "/v1/evaluations", call);
    return evaluationOf<Verdict, More>(await reply);
  }
}

function candidatesOf(
  outputs: readonly unknown[],
  authors: readonly Author[] | undefined,
): Request["candidates"] {
  if (authors && (!Array.isArray(authors) || authors.length !== outputs.length)) {
    throw new TypeError("`authors` takes one name, or null, for each output.");
  }
  return outputs.map((output, index) => ({ output, author: authors?.[index] }));
}
