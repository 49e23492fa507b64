batch_tokens: 3000     # target pieces in a batch, with padding; fewer if the sources are far longer
accumulate: 1          # batches in a step, on each device
accelerator: auto      # cuda, mps or cpu
devices: 1             # more than one trains with DDP
bf16: true             # where the hardware has it; otherwise fp32
log_every: 50          # steps
validate_every: 1000   # steps
save_every: 500        # steps
save_every_minutes: 5
average: 1             # the model is the mean of the weights at this many last validations
