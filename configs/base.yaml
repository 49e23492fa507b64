# What every recipe starts from.
defaults:
  - data: base
  - model: small
  - optim: muon
  - trainer: default
  - _self_

output_dir: ???
init_from: null  # a model folder, a checkpoint or `bundled`: the weights to start from
length: ???      # 20min, 2h, 5000steps, 20Mtokens or 3epochs
seed: 1
alignment_pairs: 0  # above 0, the run ends by training an alignment head on so many pairs
