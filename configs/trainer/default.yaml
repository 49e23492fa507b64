batch_tokens: 3000     # target pieces in a batch, with padding; fewer if the sources are far longer
min_batches: 1         # in an epoch: a small corpus gets smaller batches, and a tiny one is repeated
accumulate: 1          # batches in a step, on each device
accelerator: auto      # cuda, mps or cpu
devices: 1             # more than one trains with DDP
bf16: true             # where the hardware has it; otherwise fp32
log_every: 20          # steps
validate_every: 250    # steps
save_every: 500        # steps
save_every_minutes: 5
average: 1             # the model is the mean of the weights at this many last validations
