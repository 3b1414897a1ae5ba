import type { components } from "./openapi.js";

/** Every type of the API, by its name in `openapi.yaml`. Enums may gain values. */
export type Schemas = components["schemas"];

type Fields = Omit<Schemas["EvaluationRequest"], "task" | "candidates" | "input" | "sample_rate"> & {
  /** Text, or chat messages. `any` admits the message interfaces of vendors' SDKs. */
  input?: string | Record<string, any>[] | null;
};

export type ScoreOptions = Omit<Fields, "labels">;
export type CheckOptions = Omit<ScoreOptions, "scale" | "tolerance">;
/** The request fields that every task takes. */
export type Options = Omit<CheckOptions, "checklist" | "pass_mark" | "claims">;
