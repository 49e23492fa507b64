defaults: [base, _self_]

vocabulary_size: 5000
augment: false  # papers train on the captions as they are
train:
  multi30k: {path: "${data.root}/train.en.gz", target_path: "${data.root}/train.fr.gz"}
validation:
  multi30k: {path: "${data.root}/val.en.gz", target_path: "${data.root}/val.fr.gz"}
test:
  multi30k:
    path: "${data.root}/test_2016_flickr.en.gz"
    target_path: "${data.root}/test_2016_flickr.fr.gz"
