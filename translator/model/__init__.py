"""The encoder-decoder Transformer. It knows tensors and nothing else.

Read `layers.py` first, then `attention.py`, then `transformer.py`. Shapes use one legend:

    B  sentences in a batch     S  source positions     T  target positions
    D  the model's width        H  heads                d  a head's width, D / H
    V  pieces in the vocabulary
"""
