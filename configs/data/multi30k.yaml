defaults: [base, _self_]

vocabulary_size: 5000
augment: false  # papers train on the captions as they are
train:
  multi30k:
    path: "${data.root}/train.${data.source_language}.gz"
    target_path: "${data.root}/train.${data.target_language}.gz"
validation:
  multi30k:
    path: "${data.root}/val.${data.source_language}.gz"
    target_path: "${data.root}/val.${data.target_language}.gz"
test:
  multi30k:
    path: "${data.root}/test_2016_flickr.${data.source_language}.gz"
    target_path: "${data.root}/test_2016_flickr.${data.target_language}.gz"
