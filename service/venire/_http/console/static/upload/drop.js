// A place to drop a file, or to choose one.

import { h, useState } from "../dom.js";

export function FileDrop({ file, hint, onfile }) {
  const [isOver, setOver] = useState(false);
  const take = ([first]) => first && onfile(first);
  const events = {
    ondragover: () => setOver(true),
    ondragleave: () => setOver(false),
    ondrop: (event) => {
      setOver(false);
      take(event.dataTransfer.files);
    },
  };
  const onchange = ({ target }) => {
    take(target.files);
    target.value = ""; // so that the same file, once mended, can be chosen again
  };
  return h(
    "label.drop",
    { ...events, className: isOver && "over" },
    h("input.unseen", { type: "file", onchange }),
    h("strong", file ? h("bdi", file.name) : "Drop a file here, or choose one"),
    h("small", file ? "Drop or choose another file" : hint),
  );
}
