# Adds an alignment head to the model that init_from names, and changes nothing else in it.
defaults: [base, _self_]

output_dir: runs/alignment
init_from: ???
length: 0steps
alignment_pairs: 150000
data:
  source_language: inherited
  target_language: inherited
  augment: false
