# The default with init_from: a gentle pass over your own corpus.
defaults: [base, _self_]

output_dir: runs/finetune
init_from: bundled
length: 3epochs
data:
  source_language: inherited
  target_language: inherited
  augment: false  # the model has learnt that, and a small corpus gives a poor dictionary
optim:
  learning_rate: 3e-4
  warmup_steps: 20
  exact_share: 1  # a small corpus says little of which pieces are frequent
trainer:
  batch_tokens: 1500
  min_batches: 40
  validate_every: 200
