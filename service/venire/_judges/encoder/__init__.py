"""Encoders: small models that read a pair of texts and give a few numbers.

They are served as ONNX. Only `export` needs PyTorch, and nothing here imports a package of the
`encoder` or `train` extra until a model is loaded.
"""
