"""Marian and T5 models, as the Hugging Face Hub lays them out, loaded into our own Transformer.

`marian` and `t5` each give a family's settings, vocabulary and names of weights. `files` reads
and downloads, and `importing` puts the two together.
"""
