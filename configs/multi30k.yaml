# Image captions, to compare with papers. scripts/score_multi30k.py scores as they do.
defaults:
  - base
  - override data: multi30k
  - override model: tiny
  - _self_

output_dir: runs/multi30k
length: 50epochs
optim:
  learning_rate: 5e-3
  weight_decay: 0.1
  decay_share: 0.6
  exact_share: 1
trainer:
  batch_tokens: 4096
  validate_every: 500
