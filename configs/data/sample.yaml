defaults: [base, _self_]

root: "${sample_data:}"
vocabulary_size: 600
train:
  sample: {path: "${data.root}/train.tsv"}
validation:
  sample: {path: "${data.root}/validation.tsv"}
test:
  sample: {path: "${data.root}/test.en", target_path: "${data.root}/test.fr"}
