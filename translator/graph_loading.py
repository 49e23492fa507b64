"""Opens one of a model folder's graphs in ONNX Runtime."""

import onnxruntime

from translator.folder import GRAPH_WEIGHTS


def open_graph(graph: bytes, weights: bytes | None = None) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.log_severity_level = 3
    options.enable_mem_pattern = False  # it would keep a plan for every shape that it sees
    options.enable_cpu_mem_arena = False  # malloc is faster here, and gives memory back
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    if weights is not None:
        options.add_external_initializers_from_files_in_memory(
            [GRAPH_WEIGHTS], [weights], [len(weights)]
        )
    return onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"])
