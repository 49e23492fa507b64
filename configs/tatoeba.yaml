# The default: everyday sentences from the Hub, in half an hour on a laptop.
defaults:
  - base
  - override data: tatoeba
  - _self_

output_dir: runs/tatoeba
length: 30min
