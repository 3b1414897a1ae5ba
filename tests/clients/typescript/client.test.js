import assert from "node:assert/strict";
import { test } from "node:test";
import { inspect } from "node:util";
import * as venire from "venire-client";

const { Client, explain } = venire;
const { RIGHT, WRONG, DOUBTFUL, REFUSED, LABELS } = process.env;
const client = new Client();
const row = (output, fields) => ({ task: "check", candidates: [{ output }], ...fields });

/** A client whose requests each meet the next fault, and then the service. */
function faulty(faults, options) {
  const sent = [];
  const send = (url, init) => (sent.push(init), (faults.shift() ?? fetch)(url, init));
  return { sent, client: new Client({ fetch: send, ...options }) };
}

const problem = (status, code, retryAfter) => () => {
  const retryable = retryAfter !== undefined;
  const headers = retryable ? { "Retry-After": retryAfter } : {};
  return Response.json({ status, code, retryable, detail: "Because." }, { status, headers });
};
const edited = (changes) => async (url, init) =>
  Response.json({ ...(await (await fetch(url, init)).json()), ...changes });
const lostReply = async (url, init) => {
  await (await fetch(url, init)).text();
  throw new TypeError("fetch failed");
};

test("each task gives its verdict", async () => {
  const pair = await client.compare(WRONG, RIGHT, { authors: [null, "gpt-6-luna"] });

  assert.equal((await client.check(RIGHT)).passed, true);
  assert.equal((await client.check(WRONG)).passed, false);
  assert.equal((await client.score(WRONG)).score.adjusted, 1);
  assert.deepEqual([pair.verdict, pair.panel.recused], ["b", ["gpt"]]);
  assert.throws(() => pair.passed, TypeError);
  assert.equal((await client.score(RIGHT, { pass_mark: 4 })).passed, true);
  assert.equal((await client.classify(RIGHT, { labels: ["star", "planet"] })).verdict, "planet");
  assert.deepEqual((await client.rank([WRONG, RIGHT, `${WRONG} Or Mars.`])).places, [[1], [0, 2]]);
});

test("a criterion on which the panel abstained is no verdict either", async () => {
  const checklist = [
    { name: "sure", criteria: "Short." },
    { name: "unsure", criteria: DOUBTFUL },
  ];

  const evaluation = await client.check(RIGHT, { checklist, pass_mark: 0.5 });

  assert.deepEqual([evaluation.passed, evaluation.checklist[0].verdict], [true, "pass"]);
  assert.throws(() => evaluation.checklist[1].verdict, venire.AbstainedError);
  assert.match(explain(evaluation), /\[unsure\] Abstained/);
});

test("an abstention has nothing to gate on, and can still be logged", async () => {
  const evaluation = await client.check(DOUBTFUL);

  for (const name of ["verdict", "passed", "score"]) {
    assert.throws(() => evaluation[name], venire.AbstainedError);
  }
  assert.equal(evaluation.leaning_score.adjusted, 0.55);
  assert.match(explain(evaluation), /^Abstained \(low_confidence\)[^]*gpt: pass, 55% sure/);
  assert.equal(JSON.parse(JSON.stringify(evaluation)).status, "abstained");
  assert.match(inspect(evaluation), /decided: false/);
});

test("problems are typed errors", async () => {
  await assert.rejects(client.check(REFUSED), { name: "PanelError", code: "item_rejected" });
  await assert.rejects(client.check(RIGHT, { criterion: "x" }), venire.InvalidRequestError);
  await assert.rejects(client.batches.get("absent"), venire.NotFoundError);
});

test("what would change its meaning on the way is not sent", async () => {
  await assert.rejects(client.check(RIGHT, { min_confidence: NaN }), RangeError);
  await assert.rejects(client.compare(RIGHT, WRONG, { authors: "ab" }), TypeError);
  await assert.rejects(client.batches.delete(".."), TypeError);
  await assert.rejects(client.batches.create(row(RIGHT)), TypeError);
  assert.throws(() => new Client({ url: "localhost:1" }), /must look like/);
  assert.throws(() => new Client({ apiKey: "sec\nret" }), ({ message }) => !/sec/.test(message));
});

test("a retry waits as long as it was told, and carries the key", async () => {
  const { client, sent } = faulty([problem(429, "rate_limited", "1")], { apiKey: "secret" });
  const started = performance.now();

  assert.ok((await client.check(RIGHT)).passed);
  assert.ok(performance.now() - started >= 990);
  assert.equal(sent[1].headers.get("Authorization"), "Bearer secret");
});

test("retries stop at the caps, and at a lasting problem", async () => {
  for (const [fault, attempts] of [
    [problem(429, "spend_cap_reached", "86400"), 1],
    [problem(503, "overloaded", "0"), 4],
    [problem(502, "judges_misconfigured"), 1],
  ]) {
    const { client, sent } = faulty(Array(5).fill(fault));
    await assert.rejects(client.check(RIGHT), venire.ProblemError);
    assert.equal(sent.length, attempts);
  }
});

test("a signal ends a wait", async () => {
  const { client } = faulty([problem(503, "overloaded", "60")]);
  const stop = new AbortController();
  setTimeout(() => stop.abort(), 10);

  await assert.rejects(client.check(RIGHT, { signal: stop.signal }), { name: "AbortError" });
});

test("a lost reply does not double a batch or an import", async () => {
  const count = async () => (await client.batches.list({ limit: 100 })).batches.length;
  const before = await count();

  await faulty([lostReply]).client.batches.create([row(RIGHT)]);

  assert.equal(await count(), before + 1);
  const importing = faulty([lostReply]).client.calibrations.importVersion("unsafe", "{}");
  await assert.rejects(importing, venire.UnreachableError);
});

test("what is new is tolerated, and what is foreign is no verdict", async () => {
  const ballots = [{ outcome: "recusal", judge: "j" }];
  const check = (fault) => faulty([fault]).client.check(RIGHT);

  assert.match(explain(await check(edited({ ballots, novelty: 1 }))), /^Verdict: pass.*\nj: rec/);
  assert.equal((await check(edited({ status: "provisional" }))).decided, false);
  for (const body of ["<html>", "{}"]) {
    await assert.rejects(check(() => new Response(body)), venire.UnreadableReplyError);
  }
});

test("a run reports progress and keeps three outcomes apart", async () => {
  const rows = [RIGHT, DOUBTFUL, REFUSED].map((output, n) => row(output, { custom_id: n }));
  const seen = [];

  const { batch, results } = await client.batches.run(rows, { progress: (b) => seen.push(b) });

  assert.deepEqual(results.map((each) => each.status), ["decided", "abstained", "failed"]);
  assert.throws(() => results[2].evaluation, venire.PanelError);
  assert.deepEqual(seen.at(-1), batch);
  assert.equal((await client.batches.estimate(rows)).rows, 3);
  assert.equal((await client.batches.report(batch.id, { confidence: 0.9 })).confidence, 0.9);
  assert.equal((await client.batches.difference(batch.id, { baseline: batch.id })).difference, 0);
  assert.equal((await client.batches.retry(batch.id)).id, batch.id);
  assert.equal((await client.batches.cancel(batch.id)).id, batch.id);
  await client.batches.delete(batch.id);
  await assert.rejects(client.batches.get(batch.id), venire.NotFoundError);
});

test("a run that does not finish names its batch", async () => {
  const running = faulty([fetch, edited({ state: "running", finished_at: null })]).client;
  const short = faulty([fetch, edited({ state: "cancelled" }), () => new Response("")]).client;

  await assert.rejects(running.batches.run([row(RIGHT)], { waitSeconds: 0 }), /keeps the batch/);
  await assert.rejects(short.batches.run([row(RIGHT)]), /cancelled, and 0 of 1 rows/);
});

test("labels become a guarantee that can be moved elsewhere", async () => {
  const { calibrations } = client;
  await calibrations.put("ts", { task: "check" });

  assert.equal((await calibrations.addLabels("ts", JSON.parse(LABELS))).added, 40);
  assert.equal((await calibrations.runFit("ts")).version, 1);
  await calibrations.importVersion("ts-copy", await calibrations.exportVersion("ts", 1));
  const evaluation = await client.check(`${RIGHT} 77`, { calibration: "ts-copy", max_error: 0.2 });
  assert.equal(evaluation.guarantee.calibration, "ts-copy");

  await calibrations.deleteLabel("ts", (await calibrations.labels("ts"))[0].id);
  assert.equal((await calibrations.activate("ts", 1)).labels, 39);
  assert.equal((await calibrations.versions("ts")).versions.length, 1);
  assert.equal((await calibrations.cancelFit("ts")).version, 1);
  await calibrations.delete("ts");
  assert.ok((await calibrations.list()).calibrations.every(({ name }) => name !== "ts"));
});
