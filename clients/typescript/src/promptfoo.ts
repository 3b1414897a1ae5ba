/** promptfoo's `javascript` assertion. Unlike its webhook, this can send a key and wait. */

import { Client } from "./client.js";
import { explain } from "./outcomes.js";
import type { ScoreOptions } from "./schemas.js";

/** The assertion's `config`. A `scale`, or a `pass_mark` without a `checklist`, asks for a score. */
export interface Config extends ScoreOptions {
  url?: string;
  /** The model under test. */
  author?: string;
  /** The var with the gold answer. */
  reference_var?: string;
  /** The var with source passages. */
  context_var?: string;
}

export interface Context {
  prompt?: string;
  vars?: Record<string, unknown>;
  config?: Config;
}

export interface Grade {
  pass: boolean;
  /** 1 or 0, since a test's `threshold` overrides `pass` and could let a fail through. */
  score: number;
  reason: string;
  metadata: { status: "decided" | "abstained" | "failed"; evaluation_id?: string; code?: string };
}

/**
 * Passes only on a verdict that passes. The key comes from `VENIRE_API_KEY`.
 *
 * Without a verdict it throws, since `not-javascript` may invert any grade into a pass.
 */
export default async function assertVenire(output: unknown, context: Context): Promise<Grade> {
  let evaluation;
  try {
    evaluation = await judge(output, context);
  } catch (cause) {
    throw new Error(`Failed: ${cause instanceof Error ? cause.message : cause}`, { cause });
  }
  if (!evaluation.decided) throw new Error(explain(evaluation));
  const pass = evaluation.passed;
  const metadata = { status: "decided", evaluation_id: evaluation.id } as const;
  return { pass, score: Number(pass), reason: explain(evaluation), metadata };
}

function judge(output: unknown, { prompt, vars = {}, config = {} }: Context) {
  const { url, reference_var, context_var, ...given } = config;
  const options: ScoreOptions = { input: prompt, ...given };
  if (reference_var) options.reference = valueOf(vars, reference_var);
  if (context_var) options.context = valueOf(vars, context_var) as ScoreOptions["context"];
  const client = new Client({ url });
  const { scale, pass_mark, checklist } = options;
  if (scale && pass_mark == null) throw new TypeError("With a `scale`, give a `pass_mark`.");
  const isScore = scale || (pass_mark != null && !checklist);
  return isScore ? client.score(output, options) : client.check(output, options);
}

/** Judging without it would answer another question than the one asked. */
function valueOf(vars: Record<string, unknown>, name: string): unknown {
  const value = Object.hasOwn(vars, name) ? vars[name] : undefined;
  if (value == null || value === "") throw new TypeError(`The test has no var \`${name}\`.`);
  return value;
}
