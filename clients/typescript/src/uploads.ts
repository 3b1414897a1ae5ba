/** Sends rows as JSON Lines, or a file as it is, for the service to read. */

import { lines } from "./wire.js";
import type { Body } from "./wire.js";

/** Any file that `venire judge` reads, with the options of an upload, such as `column`. */
export interface DataFile {
  file: Blob;
  options?: Record<string, string | number | boolean | readonly string[]>;
}

export function upload<Query extends object>(
  rows: Iterable<object> | string | DataFile,
  query: Query,
): { body: Body | FormData; query: Query } {
  if (!isFile(rows)) return { body: lines(rows), query };
  const body = new FormData();
  body.set("file", rows.file);
  const given = Object.entries(query).filter(([, value]) => value !== undefined);
  return { body, query: { ...rows.options, ...Object.fromEntries(given) } as Query };
}

function isFile(rows: unknown): rows is DataFile {
  return Object(rows).file instanceof Blob;
}
