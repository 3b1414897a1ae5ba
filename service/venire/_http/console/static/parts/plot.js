// Line plots, by uPlot. Each comes with its figures as a table, for those who cannot see it.

import { h, useLayoutEffect, useRef } from "../dom.js";
import { folded } from "./layout.js";

const HEIGHT = 250;
const SERIES_COLOURS = 6;
const FONT = "12px system-ui, sans-serif";
const theme = matchMedia("(prefers-color-scheme: dark)");

function Canvas({ options, data, label }) {
  const place = useRef();
  useLayoutEffect(() => {
    const size = () => ({ width: place.current.clientWidth, height: HEIGHT });
    const chart = new uPlot({ ...options, ...size() }, data, place.current);
    const fit = () => place.current && size().width !== chart.width && chart.setSize(size());
    const observer = new ResizeObserver(() => requestAnimationFrame(fit));
    const repaint = () => chart.redraw(false, true);
    observer.observe(place.current);
    theme.addEventListener("change", repaint);
    return () => {
      observer.disconnect();
      theme.removeEventListener("change", repaint);
      chart.destroy();
    };
  }, [JSON.stringify([options, data])]);
  return h("div.plot", { ref: place, role: "img", ariaLabel: label });
}

/**
 * `x` and `y` are `{ label, format, range }`, and `x` has rising `values`. Each of `lines` is
 * `{ label, values }`, and may be `dashed`, a grey `guide`, or drawn with `points`.
 */
export function plot({ title, caption, x, y, lines, figures }) {
  const options = {
    padding: [12, 20, 0, 0],
    cursor: { y: false, drag: { x: false } },
    legend: {
      markers: { dash: (chart, place) => (chart.series[place].dash?.length ? "dotted" : "solid") },
    },
    scales: { x: { time: false, range: x.range }, y: { range: y.range } },
    axes: [axis(x, 32), axis(y, 52)],
    series: [
      { label: x.label, value: reading(x) },
      ...lines.map((line, place) => series(line, place, y)),
    ],
  };
  const data = [x.values, ...lines.map((line) => line.values)];
  return h(
    "figure",
    h("figcaption", title && h("h2", title), h("p.quiet", caption)),
    h(Canvas, { options, data, label: `${y.label} against ${x.label}` }),
    folded(`${title ?? y.label}, as a table`, figures),
  );
}

function axis({ label, format, ticks }, size) {
  return {
    label,
    size,
    font: FONT,
    labelFont: FONT,
    labelSize: 18,
    stroke: colour("quiet"),
    grid: { stroke: colour("line"), width: 1 },
    ticks: { show: false },
    values: (_, places) => places.map((place) => format(place)),
    ...(ticks && { splits: ticks }),
  };
}

function series({ label, values, dashed, guide, points }, place, y) {
  const stroke = colour(guide ? "quiet" : `series-${place % SERIES_COLOURS}`);
  const isLone = values.filter((value) => value != null).length === 1;
  return {
    label,
    stroke,
    width: guide ? 1 : 2,
    dash: dashed || guide ? [5, 4] : [],
    spanGaps: true,
    points: { show: Boolean(points) || isLone, size: 7, fill: stroke },
    value: reading(y),
  };
}

function reading({ format }) {
  return (_, value) => (value == null ? "" : format(value));
}

// A canvas knows no CSS variables, so each paint reads the theme afresh.
function colour(name) {
  return () => getComputedStyle(document.documentElement).getPropertyValue(`--${name}`);
}
