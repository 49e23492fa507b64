"""The alignment head's graph. It is small and runs once a sentence, so it stays in fp32."""

import logging
import warnings
from collections.abc import Sequence

import onnxscript  # noqa: F401 (torch would miss it only once the head is trained)
import torch
from torch import Tensor

from translator.model.alignment_head import AlignmentHead


def head_graph(head: AlignmentHead, example: Sequence[Tensor]) -> bytes:
    """`example` is a batch of its inputs, with more than one sentence."""
    free = torch.export.Dim.DYNAMIC
    axes = [(0, 1), (0, 1), (0, 3, 4), (0, 1), (0, 1)]
    logging.getLogger("torch.onnx").setLevel(logging.ERROR)
    with warnings.catch_warnings(action="ignore"):
        program = torch.onnx.export(
            head.eval(),
            tuple(example),
            dynamic_shapes=[dict.fromkeys(each, free) for each in axes],
            output_names=["target_choices", "source_choices"],
            verbose=False,
        )
    assert program is not None
    model = program.model_proto
    graph = model.graph
    for part in (graph, *graph.node, *graph.input, *graph.output, *graph.value_info):
        del part.metadata_props[:]  # stack traces, with the paths of whoever trained it
    return bytes(model.SerializeToString())
