// Starts a batch from a file.

import { go } from "../address.js";
import { api } from "../api.js";
import { h } from "../dom.js";
import { field, useForm } from "../parts/forms.js";
import { Upload } from "../upload/upload.js";

export function NewBatch() {
  const { values, bind } = useForm({ name: "" });
  const estimate = (file, query) =>
    api.post(["batches"], { file, query: { ...query, dry_run: true } });
  const start = async (file, query, headers) => {
    const named = { ...query, name: values.name.trim() };
    const batch = await api.post(["batches"], { file, query: named, headers });
    go(["batches", batch.id]);
  };
  const extra = field("Name", h("input", { placeholder: "The file's name", ...bind("name") }));
  return h(Upload, { estimate, start, extra, verb: "Run the batch", asksQuestion: true });
}
