"""Launches of real size for the kernels of fixtures/kernels/versions, which stay within buffers of BUFFER_SIZE."""

import struct

import support
from evaluator import Launch, buffer
from versions.rules import read_contract, with_bytes

FOLDER = support.FIXTURES / "kernels" / "versions"
SOURCES = [FOLDER / "shapes.cu", FOLDER / "more_shapes.cu"]
BUFFER_SIZE = 2**26
A, B, C, D = map(buffer, range(4))

# The grid, and the first arguments. A kernel's rule gives the block and the other arguments.
LAUNCHES = {
    "layernorm": (4096, A, B, C, D),
    "softmax": (4096, A, B),
    "im2col": (3136, A, B, 802_816),
    "transpose": (18816, A, B, 4_816_896),
    "stencil": (31250, A, B, C),
    "strided64": (23640, A, B, C, 6_051_840),
    "strided_struct": (739, A, B, 189_120),
    "avgpool": (1024, A, B, 802_816),
    "broadcast_add": (23100, A, B, C, 2_956_800),
    "pixel_shuffle": (24300, A, B, 6_220_800),
    "hash_bucket": (4096, A, B),
    "copy_view": (2000, A, 512_000, struct.pack("Q40xq", B, 163_840)),
    "rotate_pairs": (28672, A, B, C),
    "activate": (12288, A, B),
    "laplacian": ((31, 500), A, B),
    "swizzle_tiles": ((48, 20), A),
    "dequantise": (16384, A, B, C, 4_194_304),
    "pad_reflect": (17709, A, B, 3_400_000),
    "split_rows": (8192, A),
    "fir": (22050, A, B, C),
}


def versions_and_launches(source, module):
    """Yields each version with a launch that fits it."""
    for version in read_contract(source.with_suffix(".contract").read_text(), module):
        grid, *arguments = LAUNCHES[version.kernel]
        arguments += [0] * (len(module[version.kernel].parameters) - len(arguments))
        yield version, version.meet(with_bytes(Launch(version.kernel, grid, 1, arguments), module))


def near_miss(version, launch):
    """Half the block or the grid along x, which is safe to run: the first condition of each rule is such a size."""
    size = version.conditions[0]
    return size._replace(sizes=(size.sizes[0] // 2, *size.sizes[1:])).meet(launch)
