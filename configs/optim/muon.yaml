# Muon for the layers' matrices and AdamW for the rest, at one rate.
learning_rate: 2.5e-3
warmup_steps: 150
decay_share: 0.5       # the last share of the run, over which the rate falls to zero
weight_decay: 0.05     # on the matrices
label_smoothing: 0.1
exact_share: 0.125     # of the vocabulary, always in the training softmax; the rarer rest is sampled
max_gradient_norm: 1.0
