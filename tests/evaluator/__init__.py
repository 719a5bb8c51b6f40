"""An evaluator of PTX, which shows whether two versions of a kernel do the same. It shares nothing with ptxrw.

`Device` runs whole launches, with memory. `differences` sweeps many lone threads over chosen inputs.
"""

from evaluator.device import Device, Launch, Result, buffer
from evaluator.native import NeverEnds, words
from evaluator.sweep import Kernel, differences

__all__ = ["Device", "Kernel", "Launch", "NeverEnds", "Result", "buffer", "differences", "words"]
