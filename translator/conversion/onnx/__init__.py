"""Int8 ONNX graphs, traced from the modules that train.

`graphs` says what each graph takes and gives, `lowering` turns traced operations into ONNX
Runtime's kernels, `quantisation` chooses the integers, `builder` assembles the graphs, and
`checking` tests what is not traced.
"""
