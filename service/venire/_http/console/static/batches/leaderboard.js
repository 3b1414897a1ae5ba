// Authors, as the `compare` rows rank them.

import { h } from "../dom.js";
import { count, counted, percent, span } from "../format.js";
import { range } from "../parts/bars.js";
import { notes, section, stacked, table } from "../parts/layout.js";

export function comparisons(
  { controlled_win_rate, leaderboard, unattributed, notes: cautions },
  level,
) {
  // Ratings compare only among authors who are linked by decided rows.
  const components = [...Map.groupBy(leaderboard, (standing) => standing.component).values()];
  const controlled = controlled_win_rate;
  return section(
    "Leaderboard",
    h(
      "p.quiet",
      leaderboard.length > 0
        ? `From the verdicts alone, with ${level} intervals. `
        : "Give each candidate an author to rank authors. ",
      unattributed > 0 &&
        `Left out: ${counted(unattributed, "row")} without two different authors.`,
    ),
    components.map((standings, place) => [
      components.length > 1 && h("h3", `Group ${place + 1}: compare ratings only within it`),
      standingsTable(standings),
    ]),
    controlled &&
      h(
        "p",
        `At equal length and formatting, A wins ${percent(controlled.value)} (${span(controlled.interval, percent)}).`,
      ),
    notes(cautions),
  );
}

function standingsTable(standings) {
  const ends = standings.flatMap(({ rating }) => rating?.interval ?? []);
  const estimate = (figure, format) =>
    figure ? stacked(format(figure.value), span(figure.interval, format)) : "–";
  return table("Leaderboard", standings, [
    ["Author", (row) => h("bdi", row.author)],
    ["Rating", (row) => row.rating && range(ends, row.rating), "drawing"],
    ["Elo", (row) => estimate(row.rating, count), "figure"],
    ["Win rate", (row) => percent(row.win_rate), "figure"],
    ["At equal style", (row) => estimate(row.controlled_win_rate, percent), "figure"],
    ["Won, tied, lost", (row) => [row.wins, row.ties, row.losses].map(count).join(" · "), "figure"],
    ["Undecided", (row) => count(row.undecided), "figure"],
  ]);
}
