"""Transformer encoders on onnxruntime: fetching, building and running them."""
