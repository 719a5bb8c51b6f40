"""Made-up libraries of modules, for the tests of whole runs."""

import os

import support

HEADER = ".version 9.0\n.target sm_90\n.address_size 64\n"
BROKEN = HEADER + ".entry k( {\n"


def module(name="k", kernels=1):
    """Kernels with one read each that folds."""
    kernel = """
.visible .entry {}(.param .u64 out)
.reqntid 64
{{
    .reg .b32 %r1;
    .reg .b64 %rd1;
    ld.param.u64 %rd1, [out];
    mov.u32 %r1, %ntid.x;
    st.global.u32 [%rd1], %r1;
    ret;
}}
"""
    return HEADER + "".join(kernel.format(f"{name}_{index}") for index in range(kernels))


def folded(text):
    return text.replace("%ntid.x", "64")


class LibraryTest(support.TestCase):
    def write_library(self, count=6, kernels=1, folder="lib"):
        """Returns {path below the folder: text}."""
        modules = {f"part{index % 2}/m{index:03}.ptx": module(f"k{index}", kernels) for index in range(count)}
        for name, text in modules.items():
            self.write(f"{folder}/{name}", text)
        return modules

    def files(self, folder="."):
        """Every file below a folder, hidden ones too: {path: text}."""
        root = self.folder / folder
        return {str(path.relative_to(root)): self.read(path) for path in root.rglob("*") if path.is_file()}

    def snapshot(self):
        """What would show that a file or folder was made, replaced or changed."""
        return {
            path: path.is_file() and (os.lstat(path).st_ino, path.read_bytes()) for path in self.folder.rglob("*")
        }

    def assert_rewritten(self, folder, modules):
        self.assertEqual(self.files(folder), {name: folded(text) for name, text in modules.items()})
