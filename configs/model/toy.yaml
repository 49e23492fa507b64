width: 64
heads: 4
feed_forward_width: 128
encoder_layers: 1
decoder_layers: 2
dropout: 0.1
