"""Where PyTorch computes on this machine, and in which type it is fastest."""

import torch

DEVICE = torch.device("cuda" if torch.cuda.is_available() else "cpu")
FAST_TYPE = torch.bfloat16 if DEVICE.type == "cuda" or torch.ops.mkldnn._is_mkldnn_bf16_supported() else torch.float32
