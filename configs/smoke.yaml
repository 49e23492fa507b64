# Checks an installation in seconds, with no network. It learns only the sample's few patterns.
defaults:
  - base
  - override data: sample
  - override model: toy
  - _self_

output_dir: runs/smoke
length: 240steps
optim:
  learning_rate: 8e-3
  warmup_steps: 20
  exact_share: 1
trainer:
  accelerator: cpu
  batch_tokens: 400
  validate_every: 80
  save_every: 20
