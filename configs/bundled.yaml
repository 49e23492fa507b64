# The main stage of the model in checkpoints/, which scripts/train_bundled.py makes whole.
# data/README.md says how to lay out its corpora.
defaults:
  - base
  - override data: bundled
  - _self_

output_dir: runs/bundled
length: 56Mtokens
model:
  dropout: 0.0  # it sees few pairs more than twice
optim:
  decay_share: 0.0  # flat, so that a greater length extends it; bundled_ending decays a copy
trainer:
  accumulate: 6  # with trainer.devices=2, give 3
  validate_every: 500
