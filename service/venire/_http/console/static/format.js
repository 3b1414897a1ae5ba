// Puts figures into words. What is not known never reads as zero.

const NONE = "–";
const formatter = (options) => {
  const { format } = new Intl.NumberFormat("en", options);
  return (value) => (value == null ? NONE : format(value));
};
const tenths = formatter({ style: "percent", maximumFractionDigits: 1, signDisplay: "negative" });
const USD = { style: "currency", currency: "USD" };
const dollars = formatter(USD);
const smallChange = formatter({ ...USD, minimumSignificantDigits: 2, maximumSignificantDigits: 3 });
const dates = new Intl.DateTimeFormat("en", {
  dateStyle: "medium",
  timeStyle: "short",
  hourCycle: "h23",
});
const TWO_PLACES = { minimumFractionDigits: 2, maximumFractionDigits: 2 };

export const count = formatter({ maximumFractionDigits: 0 });
export const decimal = formatter({ ...TWO_PLACES, signDisplay: "negative" });
export const number = formatter({ maximumFractionDigits: 3, signDisplay: "negative" });
export const signed = formatter({ maximumFractionDigits: 3, signDisplay: "exceptZero" });

/** Rounding never makes "all" or "none" of what is not. */
export function percent(share) {
  if (share > 0 && share < 0.001) return "<0.1%";
  if (share > 0.999 && share < 1) return ">99.9%";
  return tenths(share);
}

export function money(usd) {
  if (usd == null) return "unknown";
  return usd > 0 && usd < 1 ? smallChange(usd) : dollars(usd);
}

export function moment(time) {
  return time ? dates.format(new Date(time)) : NONE;
}

export function span(interval, format) {
  return interval ? `${format(interval[0])} to ${format(interval[1])}` : NONE;
}

export function counted(n, one, many = `${one}s`) {
  return `${count(n)} ${n === 1 ? one : many}`;
}

export function spending({ calls, input_tokens, output_tokens, cost_usd }) {
  const cost = cost_usd == null ? "cost unknown" : money(cost_usd);
  return `${counted(calls, "call")}, ${counted(input_tokens + output_tokens, "token")}, ${cost}`;
}

/** One of the API's codes as a phrase. It serves for codes that are newer than this page. */
export function words(code) {
  const phrase = String(code).replaceAll("_", " ");
  return phrase.charAt(0).toUpperCase() + phrase.slice(1);
}

export function lookUp(table, key) {
  return Object.hasOwn(table, key) ? table[key] : null;
}

export function asText(value) {
  return typeof value === "string" ? value : JSON.stringify(value, null, 2);
}
