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
const CANCELLED = { state: "cancelled", finished_at: "2026-01-01T00:00:00Z" };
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

test("an undecided claim is no verdict either", async () => {
  const context = [{ id: "planets", text: "Mars is red." }];
  const found = await client.check("Mars is red. It is big. Maybe not.", { context, claims: true });
  const [red, big, unsure] = found.claims;

  assert.deepEqual([found.passed, red.verdict, big.verdict], [false, "supported", "unsupported"]);
  assert.equal(red.evidence[0].passage_id, "planets");
  assert.match(explain(found), /Unsupported: “It is big.”\nUndecided: “Maybe not.”/);
  assert.throws(() => unsure.verdict, venire.AbstainedError);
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

test("a rule says what it found, and a skipped criterion is no verdict", async () => {
  const checklist = [
    { name: "json", rule: { kind: "json" }, must_pass: true },
    { name: "short", criteria: "Short." },
  ];

  const evaluation = await client.check(RIGHT, { checklist });

  assert.match(explain(evaluation), /by rule\. The output is not JSON\.\n\[short\] Skipped/);
  assert.throws(() => evaluation.checklist[1].verdict, venire.AbstainedError);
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

test("a file is uploaded as it is", async () => {
  const file = new File([`Frage;Antwort\nWhy?;${RIGHT}\n`], "run.csv");
  const upload = { file, options: { column: ["input=Frage", "output=Antwort"] } };

  const { reading } = await client.batches.estimate(upload);
  const { results } = await client.batches.run(upload);

  assert.deepEqual(reading.first_row, { input: "Why?", output: RIGHT });
  assert.equal(results[0].evaluation.verdict, "pass");
});

test("a run reports progress and keeps three outcomes apart", async () => {
  const rows = [RIGHT, DOUBTFUL, REFUSED].map((output, n) => row(output, { custom_id: n }));
  const seen = [];

  const { batch, results } = await client.batches.run(rows, { progress: (b) => seen.push(b) });

  assert.deepEqual(results.map((each) => each.status), ["decided", "abstained", "failed"]);
  assert.throws(() => results[2].evaluation, venire.PanelError);
  assert.deepEqual(seen.at(-1), batch);
  const lines = async (filter) => (await client.batches.results(batch.id, filter)).map((r) => r.line);
  assert.deepEqual(await lines({ status: "abstained" }), [2]);
  assert.deepEqual(await lines({ verdict: "pass" }), [1]);
  assert.deepEqual(await lines({ after: 1, limit: 1 }), [2]);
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
  const short = faulty([fetch, edited(CANCELLED), () => new Response("")]).client;

  await assert.rejects(running.batches.run([row(RIGHT)], { waitSeconds: 0 }), /keeps the batch/);
  await assert.rejects(short.batches.run([row(RIGHT)]), /cancelled, and 0 of 1 rows/);
});

test("a cancelled batch is not over while its calls are in flight", async () => {
  const { id } = await client.batches.create([row(RIGHT)]);
  const landing = faulty([edited({ state: "cancelled", finished_at: null }), fetch]).client;

  assert.ok((await landing.batches.wait(id)).finished_at);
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

test("a label keeps its history through a rewording", async () => {
  const { calibrations } = client;
  await calibrations.put("ts-words", { task: "check", criteria: "It is true." });
  for (const label of ["fail", "pass"]) {
    await calibrations.addLabels("ts-words", [row(RIGHT, { label })], { replace: true });
  }

  await calibrations.put("ts-words", { task: "check", criteria: "Right.", keep_labels: true });

  const [{ id }] = await calibrations.labels("ts-words");
  assert.equal((await calibrations.label("ts-words", id)).history.length, 2);
  assert.equal((await calibrations.estimateFit("ts-words")).rows, 1);
  assert.match(await calibrations.exportFineTuning("ts-words"), /Right\./);
  await calibrations.deleteLabels("ts-words");
  assert.deepEqual(await calibrations.labels("ts-words"), []);
});

test("live items are skipped, answered and discarded", { timeout: 60_000 }, async () => {
  const { calibrations, review } = client;
  const calibration = "ts-review";
  await calibrations.put(calibration, { task: "check" });
  await calibrations.addLabels(calibration, JSON.parse(LABELS));
  await calibrations.runFit(calibration);
  for (const number of [101, 102]) await client.check(`${RIGHT} ${number}`, { calibration });
  let items = [];
  while (items.length < 2) ({ items } = await review.list(calibration));

  await review.skip(calibration, items[0].id);
  assert.deepEqual((await review.list(calibration, { limit: 1 })).items, [items[1]]);
  const reviewed = await review.answer(calibration, items[1].id, { label: "fail" });
  await review.discard(calibration, items[0].id);

  assert.deepEqual([reviewed.agrees, reviewed.evaluation.passed], [false, true]);
  assert.equal((await review.list(calibration)).waiting, 0);
});

test("an audit is priced, run, listed and erased", async () => {
  const { audits } = client;
  const rows = JSON.parse(LABELS).slice(0, 4);
  const options = { probes: ["padding", "authority"], call_budget: 60 };
  const { plan } = await audits.estimate(rows, options);

  const audit = await audits.run(rows, { ...options, waitSeconds: 60 });

  assert.deepEqual([audit.estimate.plan, audit.judges.gpt.accuracy.value], [plan, 1]);
  assert.equal((await audits.list({ limit: 1 })).audits[0].id, audit.id);
  assert.equal((await audits.cancel(audit.id)).id, audit.id);
  assert.ok((await audits.estimate([], { built_in: true })).plan.calls > 0);
  await audits.delete(audit.id);
  await assert.rejects(audits.get(audit.id), venire.NotFoundError);
  const cancelled = faulty([fetch, edited(CANCELLED)]).client.audits.run(rows, options);
  await assert.rejects(cancelled, venire.UnfinishedError);
});

test("the service describes itself, corrects a rate, and grades for promptfoo", async () => {
  const { service } = client;
  const labelled = { tp: 90, fn: 10, tn: 70, fp: 30 };
  const rate = await client.correctRate({ judged: { positive: 600, total: 1000 }, labelled });

  assert.equal(rate.corrected.toFixed(1), "0.5");
  assert.ok((await service.judges()).judges.some(({ name }) => name === "gpt"));
  assert.ok((await service.panels()).panels[0].judges.includes("gpt"));
  assert.ok((await service.rubrics()).rubrics.some(({ name }) => name === "faithfulness"));
  assert.deepEqual(await service.health(), await service.readiness());
  assert.match(await service.metrics(), /# TYPE venire_/);
  assert.equal((await client.gradeForPromptfoo({ output: RIGHT })).pass, true);
  await assert.rejects(client.gradeForPromptfoo({ output: DOUBTFUL }), venire.AbstainedError);
  await assert.rejects(client.gradeForPromptfoo({ output: REFUSED }), venire.PanelError);
});

test("results come back as a file, byte for byte", async () => {
  const { batch } = await client.batches.run([row(RIGHT)], { name: "planets" });

  const csv = Buffer.from(await client.batches.export(batch.id));
  const xlsx = Buffer.from(await client.batches.export(batch.id, { format: "xlsx" }));

  assert.deepEqual([batch.name, csv.includes(RIGHT)], ["planets", true]);
  const directory = xlsx.readUInt32LE(xlsx.length - 6); // a zip ends with its directory's offset
  assert.equal(xlsx.toString("latin1", directory, directory + 2), "PK");
});

test("a backup brings back what was erased", async () => {
  const { calibrations } = client;
  await calibrations.put("ts-backup", { task: "check" });
  await calibrations.addLabels("ts-backup", [row(RIGHT, { label: "pass" })]);
  const backup = await calibrations.backup();
  await calibrations.delete("ts-backup");

  const receipt = await calibrations.restore(backup);

  assert.equal(receipt.calibrations.find(({ name }) => name === "ts-backup").labels_added, 1);
});

test("live traffic is queued, listed, labelled and followed", async () => {
  const { history } = client;
  const watched = { monitor: "typescript", metadata: { beta: true } };
  const since = new Date(Date.now() - 3600_000);

  assert.equal(await history.submit(row(RIGHT, { ...watched, sample_rate: 0 })), null);
  await assert.rejects(client.evaluate(row(RIGHT, { sample_rate: 0.5 })), TypeError);
  const refused = await history.wait((await history.submit(row(REFUSED, watched))).id);
  assert.throws(() => refused.evaluation, venire.PanelError);
  const { id } = await history.submit(row(WRONG, watched));
  assert.equal((await history.wait(id)).evaluation.verdict, "fail");

  const { items } = await history.list({ ...watched, since, verdict: "fail" });
  assert.deepEqual([items.length, items[0].id, items[0].status], [1, id, "decided"]);
  assert.deepEqual((await history.sample({ monitor: "typescript", since })).ids, [id]);
  assert.equal((await history.label(id, { label: "pass" })).label.sampling, "random");
  const { rows } = await history.trends({ ...watched, by: ["monitor", "metadata.beta"] });
  assert.deepEqual(rows[0].key, { monitor: "typescript", "metadata.beta": "true" });
  assert.equal((await history.export({ ...watched, labelled: true }))[0].custom_id, id);
  await history.delete(id);
  await assert.rejects(history.get(id), venire.NotFoundError);
});
