import { Audits } from "./audits.js";
import { Batches } from "./batches.js";
import { Calibrations } from "./calibrations.js";
import { Connection } from "./connection.js";
import type { CallOptions, ClientOptions } from "./connection.js";
import { AbstainedError } from "./errors.js";
import { History } from "./history.js";
import type { operations } from "./openapi.js";
import { evaluationOf } from "./outcomes.js";
import type { Evaluation, Gated, Ranked, Scored } from "./outcomes.js";
import { Review } from "./review.js";
import type { CheckOptions, Options, Schemas, ScoreOptions } from "./schemas.js";
import { Service } from "./service.js";
import { json } from "./wire.js";

type Request = Schemas["EvaluationRequest"];
type PromptfooQuery = NonNullable<operations["grade_for_promptfoo"]["parameters"]["query"]>;
/** The model that wrote an output. Its family is recused, and no judge sees the name. */
type Author = string | null | undefined;
type OfOne = CallOptions & { author?: Author };
type OfMany = CallOptions & { authors?: readonly Author[] };

export class Client {
  readonly batches: Batches;
  readonly calibrations: Calibrations;
  readonly review: Review;
  readonly history: History;
  readonly audits: Audits;
  readonly service: Service;
  readonly #connection: Connection;

  constructor(options: ClientOptions = {}) {
    this.#connection = new Connection(options);
    this.batches = new Batches(this.#connection);
    this.calibrations = new Calibrations(this.#connection);
    this.review = new Review(this.#connection);
    this.history = new History(this.#connection);
    this.audits = new Audits(this.#connection);
    this.service = new Service(this.#connection);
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

  /** Asks for the scores of 2 to 8 outputs, in one call to each judge. See `candidates`. */
  async scoreTogether(
    outputs: readonly unknown[],
    { authors, ...options }: ScoreOptions & OfMany = {},
  ): Promise<Evaluation<number[], unknown>> {
    if (outputs.length < 2) throw new TypeError("`outputs` takes a list of two or more outputs.");
    return this.#evaluate({ ...options, task: "score", candidates: candidatesOf(outputs, authors) });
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

  /** Takes any judge's known errors out of its pass rate. */
  async correctRate(
    options: Schemas["RatesRequest"] & CallOptions,
  ): Promise<Schemas["RateCorrection"]> {
    const { signal, ...counts } = options;
    return this.#connection.json("POST", "/v1/rates", { body: json(counts), signal });
  }

  /** Passes on a call of promptfoo's webhook. An abstention throws `AbstainedError`. */
  async gradeForPromptfoo(
    request: Schemas["PromptfooRequest"],
    { signal, ...query }: PromptfooQuery & CallOptions = {},
  ): Promise<Schemas["PromptfooGrade"]> {
    const grade = await this.#connection.json<Schemas["PromptfooGrade"]>(
      "POST",
      "/v1/integrations/promptfoo",
      { body: json(request), query, alsoAccepted: 409, signal },
    );
    if (grade.status !== "decided") throw new AbstainedError(grade.reason);
    return grade;
  }

  async #evaluate<Verdict, More>(asked: Request & CallOptions): Promise<Evaluation<Verdict, More>> {
    const { signal, ...request } = asked;
    if ((request.sample_rate ?? 1) !== 1) {
      throw new TypeError("With `sample_rate` there may be no verdict: use `history.submit`.");
    }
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
