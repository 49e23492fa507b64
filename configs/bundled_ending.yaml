# The bundled model's last stage: the learning rate falls to zero on the most general corpora.
defaults:
  - bundled
  - override data: bundled_ending
  - _self_

output_dir: runs/bundled-ending
init_from: ???
length: 10Mtokens
alignment_pairs: 150000
trainer:
  accumulate: 4
optim:
  warmup_steps: 0
  decay_share: 1.0
  exact_share: 0.25
