"""What `make install` and `make deb` give, used as another project would use it."""

import os
import re
import shutil
import tempfile
import time
import unittest
from pathlib import Path

import support
from compiled import SOURCE, Inspected

EXAMPLES = support.ROOT / "examples"


def make(*arguments):
    build = os.path.relpath(support.PTXRW.parent, support.ROOT)
    return support.run("make", "--silent", f"BUILD={build}", *arguments, cwd=support.ROOT, env={"MAKEFLAGS": None})


# Other programs cannot link to an instrumented library.
@unittest.skipIf(support.PTXRW.parent != support.ROOT / "build", "only the plain build is installed")
class Installed(Inspected):
    @classmethod
    def setUpClass(cls):
        scratch = tempfile.TemporaryDirectory(prefix="ptxrw-test-")
        cls.addClassCleanup(scratch.cleanup)
        make("install", f"DESTDIR={scratch.name}/it's staged", "PREFIX=/usr")
        # An installation can be moved.
        cls.prefix = Path(scratch.name, "it's staged/usr").rename(Path(scratch.name, "moved"))

    def flags(self):
        found = {"PKG_CONFIG_PATH": self.prefix / "lib/pkgconfig"}
        return self.command(support.tool("pkg-config"), "--cflags", "--libs", "ptxrw", env=found).stdout.split()

    def run_example(self, *arguments):
        return self.command("./a.out", *arguments, env={"LD_LIBRARY_PATH": self.prefix / "lib"}).stdout

    def test_uninstall_removes_every_file(self):
        make("install", f"PREFIX={self.folder}")
        self.assertIn("ptxrw", self.command("bin/ptxrw", "--version").stdout)
        make("uninstall", f"PREFIX={self.folder}")
        self.assertEqual([path for path in self.folder.rglob("*") if not path.is_dir()], [])

    def test_libraries_export_the_header_and_no_more(self):
        declared = set(re.findall(r"\b(ptxrw_\w+)\(", (self.prefix / "include/ptxrw.h").read_text()))
        for library, table in [("libptxrw.so", "--dynamic"), ("libptxrw.a", "--extern-only")]:
            listing = self.command("nm", table, "--defined-only", self.prefix / "lib" / library).stdout
            self.assertEqual(set(re.findall(r"^\w+ \w (\S+)$", listing, re.M)), declared)

    def test_embedding(self):
        static = (f"-I{self.prefix}/include", self.prefix / "lib/libptxrw.a")
        for compiler, flags in [("cc", self.flags()), ("cc", static), ("c++", self.flags())]:
            self.command(compiler, "-Wall", "-Wextra", "-Werror", EXAMPLES / "embed.c", *flags)
            self.assertIn("mov.u32 %r1, 128;", self.run_example())

    def test_nvrtc_example(self):
        nvcc = support.tool("nvcc")
        libraries = self.command(support.ROOT / "scripts/nvcc-folders", "LIBRARIES").stdout.splitlines()
        run_path = [f"-Xlinker=-rpath={folder}" for folder in libraries]
        self.command(nvcc, EXAMPLES / "nvrtc.c", "-lnvrtc", *run_path, *self.flags())
        ptx = self.run_example("96")
        self.assertIn(".reqntid 96", ptx)
        self.assertNotIn("div.", ptx)
        support.assemble(ptx)

    def build_with_cmake(self, generator, last_line=""):
        self.write(
            "my project/CMakeLists.txt",
            "cmake_minimum_required(VERSION 3.20)\n"
            "project(demo CUDA)\n"
            "find_package(ptxrw 0.1 REQUIRED)\n"
            "add_library(shade shade.cu)\n"
            'ptxrw_add_to_target(shade CONTRACTS "my rules" OPTIONS --raise-version)\n' + last_line,
        )
        shutil.copy(SOURCE, self.folder / "my project")
        settings = {"PREFIX_PATH": self.prefix, "CUDA_COMPILER": support.tool("nvcc"), "CUDA_ARCHITECTURES": 90}
        definitions = [f"-DCMAKE_{name}={value}" for name, value in settings.items()]
        self.command(support.tool("cmake"), "-G", generator, "-S", "my project", "-B", "out", *definitions)
        for threads in (96, 160):
            time.sleep(0.05)  # so that the contract is newer than the object
            self.write("my project/my rules", f".entry render .reqntid {threads}\n")
            self.assertIn("Building", self.command("cmake", "--build", "out", env={"MAKEFLAGS": None}).stdout)
            self.assert_folded("out/libshade.a", threads=threads)
        self.assertNotIn("Building", self.command("cmake", "--build", "out", env={"MAKEFLAGS": None}).stdout)

    def test_cmake_with_make(self):
        self.build_with_cmake("Unix Makefiles")

    def test_cmake_with_ninja(self):
        support.tool("ninja")
        self.build_with_cmake("Ninja", 'set_target_properties(shade PROPERTIES CUDA_COMPILER_LAUNCHER "")\n')

    def options_in_help(self):
        """{command: its long options}"""
        commands = re.findall(r"^  (\w+)   ", self.ptxrw("--help").stdout, re.M)
        self.assertIn("verify", commands)
        pattern = re.compile(r"^  (?:-\w, )?(--[\w-]+)", re.M)
        return {command: set(pattern.findall(self.ptxrw(command, "--help").stdout)) for command in commands}

    def test_manual_pages_have_every_option(self):
        texts = {}
        for page in ("man1/ptxrw.1", "man5/ptxrw-contract.5"):
            result = self.command(support.tool("groff"), "-man", "-ww", "-Tascii", "-P-cbou", self.prefix / "share/man" / page)
            self.assertEqual(result.stderr, "")
            texts[page] = result.stdout
        for options in self.options_in_help().values():
            self.assertLessEqual(options, set(re.findall(r"--[\w-]+", texts["man1/ptxrw.1"])))

    def test_completion_has_every_option(self):
        script = 'source "$1"; COMP_WORDS=(ptxrw "$2" --); COMP_CWORD=2; _ptxrw ptxrw -- "$2"; echo "${COMPREPLY[@]}"'
        completion = self.prefix / "share/bash-completion/completions/ptxrw"
        for command, options in self.options_in_help().items():
            self.assertEqual(set(self.command("bash", "-c", script, "-", completion, command).stdout.split()), options)

    def test_debian_package(self):
        make("deb")
        version = self.ptxrw("--version").stdout.split()[1].split("+")[0]
        (package,) = support.PTXRW.parent.glob(f"ptxrw_{version}*.deb")
        self.command("dpkg-deb", "--extract", package, ".")
        examples = "usr/share/doc/ptxrw/examples"
        result = self.command("usr/bin/ptxrw", "rewrite", "-c", f"{examples}/shade.contract", f"{examples}/shade.ptx")
        self.assertIn(".abi_preserve 8", result.stdout)
