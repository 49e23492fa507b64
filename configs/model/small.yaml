# 10M parameters. Decoding cost is nearly all in the decoder, so the depth goes to the encoder.
width: 256
heads: 4
feed_forward_width: 1024
encoder_layers: 6
decoder_layers: 2
dropout: 0.1
