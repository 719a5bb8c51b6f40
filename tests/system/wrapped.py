"""What the tests of wrap share."""

import os

import support
from compiled import Inspected

PTX = support.ROOT / "examples" / "shade.ptx"
BLOCK_SIZE = ".entry render .reqntid 96\n"
# The functions get a contract that their caller lacks.
ONE_SIDED = ".func shade_* .abi_preserve 8\n"
# Most of a small compile goes on the C++ headers, of which this needs a third less.
QUICKLY = "-std=c++11"


class Wrapped(Inspected):
    """Each test also shows that the temporary folder ends up empty."""

    def setUp(self):
        self.temporary = self.folder / "temporary files"
        self.temporary.mkdir()
        self.addCleanup(lambda: self.assertEqual(os.listdir(self.temporary), []))

    def wrap(self, *arguments, env=None, **options):
        return self.ptxrw("wrap", *arguments, env={"TMPDIR": self.temporary, **(env or {})}, **options)

    def script(self, name, body):
        path = self.write(name, f"#!/bin/bash\n{body}\n")
        path.chmod(0o755)
        return path

    def assert_absent(self, name):
        self.assertFalse((self.folder / name).exists())

    def stand_in(self, *arguments, options="-c 'my rules'", env=None, **more):
        env = {"PTXRW_OPTIONS": options, "TMPDIR": self.temporary, **(env or {})}
        return self.command(support.PTXRW.with_name("ptxrw-ptxas"), *arguments, env=env, **more)
