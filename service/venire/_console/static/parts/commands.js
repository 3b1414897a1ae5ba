// Commands to paste into a shell, aimed at this service.

import { currentKey } from "../key.js";

export function curl(options, ...path) {
  const login = currentKey() ? ' -H "Authorization: Bearer $VENIRE_API_KEY"' : "";
  return `curl${login} ${options} ${root()}v1/${path.map(inert).join("/")}`;
}

export function venire(command) {
  return `venire ${command} answers.csv --url ${root()}`;
}

function root() {
  return new URL(".", location.href).href;
}

// A quote or a bracket in a caller's name must mean nothing to the shell.
function inert(name) {
  return encodeURIComponent(name).replace(
    /[!'()*~]/g,
    (sign) => `%${sign.charCodeAt(0).toString(16)}`,
  );
}
