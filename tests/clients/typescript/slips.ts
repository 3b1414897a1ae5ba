// Compiled, never run. Each expected error is a slip that the types must catch.
import type { Client } from "venire-client";

interface Message {
  role: string;
  content: string;
}

export async function slips(client: Client, messages: Message[]) {
  const check = await client.check("text", { input: messages, metadata: { run: 1 } });
  // @ts-expect-error It may be an abstention.
  check.verdict !== "fail";
  // @ts-expect-error
  check.passed;
  // @ts-expect-error
  check.score;
  // @ts-expect-error So may a criterion.
  check.checklist.every((criterion) => criterion.verdict !== "fail");
  // @ts-expect-error An evaluation is not its verdict.
  check !== "fail";
  // @ts-expect-error No such option.
  await client.check("text", { criterion: "Short." });
  // @ts-expect-error That is for `score`.
  await client.check("text", { scale: [0, 10] });

  const pair = await client.compare("a", "b");
  // @ts-expect-error A comparison has no pass.
  if (pair.decided) pair.passed;

  for (const result of await client.batches.results("id")) {
    // @ts-expect-error The row may have failed.
    result.evaluation;
  }
}
