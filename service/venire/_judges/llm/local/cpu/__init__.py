"""Runs a GGUF file's own weights in ONNX Runtime. Only the engine's process imports this.

llama.cpp's wheel is built for AVX2 alone, while ONNX Runtime picks its instructions as it starts.
"""
