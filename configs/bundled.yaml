# The model in checkpoints/. data/README.md says how to lay out its corpora.
defaults:
  - base
  - override data: bundled
  - _self_

output_dir: runs/bundled
length: 22Mtokens
model:
  dropout: 0.0  # it sees most pairs once
