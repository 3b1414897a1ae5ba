"""A real ONNX graph and tokenizer, small enough to reason about.

It finds a second text supported where every word of it stands in the first.
"""

import json

import onnx

WORDS = "paris lyon is in france spain the sky blue rain falls this about"
NLI = {"0": "contradiction", "1": "entailment"}

_GRAPH = """
<ir_version: 8, opset_import: ["": 17]>
tiny (int64[b, t] input_ids, int64[b, t] attention_mask, int64[b, t] token_type_ids)
    => (float[b, 2] logits)
<int64[1] one = {1}, int64[1] two = {2}, float[1, 2] slope = {3, -3}, float[2] base = {0, 3}>
{
    second = Cast<to = 1>(token_type_ids)
    mask = Cast<to = 1>(attention_mask)
    first = Sub(mask, second)
    down = Unsqueeze(input_ids, two)
    across = Unsqueeze(input_ids, one)
    equal = Equal(down, across)
    same = Cast<to = 1>(equal)
    first_across = Unsqueeze(first, one)
    hits = Mul(same, first_across)
    found = ReduceMax<axes = [2], keepdims = 0>(hits)
    kept = Mul(second, found)
    lost = Sub(second, kept)
    missing = ReduceSum(lost, one)
    logits = Gemm(missing, slope, base)
}
"""


def write_tiny_encoder(folder, *, labels=NLI, window=64):
    folder.mkdir(parents=True, exist_ok=True)
    onnx.save(onnx.parser.parse_model(_GRAPH), folder / "model.onnx")
    vocabulary = {
        word: n for n, word in enumerate(["[PAD]", "[UNK]", "[CLS]", "[SEP]", *WORDS.split()])
    }
    tokenizer = {
        "version": "1.0",
        "added_tokens": [],
        "normalizer": {"type": "Lowercase"},
        "pre_tokenizer": {"type": "WhitespaceSplit"},
        "post_processor": {"type": "BertProcessing", "sep": ["[SEP]", 3], "cls": ["[CLS]", 2]},
        "model": {"type": "WordLevel", "vocab": vocabulary, "unk_token": "[UNK]"},
    }
    (folder / "tokenizer.json").write_text(json.dumps(tokenizer))
    config = {
        "architectures": ["BertForSequenceClassification"],
        "id2label": labels,
        "max_position_embeddings": window,
    }
    (folder / "config.json").write_text(json.dumps(config))
    return folder
