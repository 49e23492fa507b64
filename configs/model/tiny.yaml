# Transformer-Tiny, the usual size for Multi30k.
width: 128
heads: 4
feed_forward_width: 256
encoder_layers: 4
decoder_layers: 4
dropout: 0.3
