"""The CMake package, around the program under test. test_install.py has it as it is installed."""

import json
import os
import shutil

import support
from compiled import Inspected

KERNEL = 'extern "C" __global__ void render(unsigned *p) { p[threadIdx.x] /= blockDim.x; }\n'
START = "cmake_minimum_required(VERSION 3.18)\nproject(demo CUDA)\n"


class CMake(Inspected):
    def setUp(self):
        self.package = self.folder / "a prefix/lib/cmake/ptxrw"
        for path in (support.ROOT / "packaging").glob("ptxrw*.cmake*"):
            text = path.read_text(encoding="utf-8").replace("@BINDIR@", "../bin").replace("@VERSION@", "0.2.0")
            self.write(self.package / path.name.removesuffix(".in"), text)
        self.program = self.folder / "a prefix/bin/ptxrw"
        self.program.parent.mkdir()
        self.program.symlink_to(support.PTXRW)
        self.env = {"MAKEFLAGS": None, "CCACHE_DIR": self.folder / "cache", "CCACHE_DISABLE": None}

    def configure(self, *arguments, **options):
        cuda = (f"-DCMAKE_CUDA_COMPILER={support.tool('nvcc')}", "-DCMAKE_CUDA_ARCHITECTURES=90-real")
        cuda += ("-DCMAKE_CUDA_COMPILER_FORCED=ON",)
        return self.command(support.tool("cmake"), "-S", "project", "-B", "out", *cuda, *arguments, env=self.env, **options)

    def build(self, status=0):
        result = self.command("cmake", "--build", "out", env=self.env, status=status)
        return result.stdout + result.stderr

    def test_an_existing_make_tree_with_its_own_ccache(self):
        ccache = support.tool("ccache")
        self.write("project/CMakeLists.txt", START + "add_subdirectory(kernels)\n")
        self.write(
            "project/kernels/CMakeLists.txt",
            f'set_property(GLOBAL PROPERTY RULE_LAUNCH_COMPILE "{ccache}")\nadd_library(k k.cu)\n',
        )
        os.utime(self.write("project/kernels/k.cu", KERNEL), (1, 1))
        self.write("first", ".entry render .reqntid 96\n")
        self.write("second", ".entry render .reqntid 160\n")
        self.configure("-G", "Unix Makefiles")
        self.build()

        def threads(*settings):
            self.configure(*settings)
            self.assertIn("Building", self.build())
            return self.dump("out/kernels/libk.a", "-elf").partition("EIATTR_REQNTID")[2].split()[3:4]

        self.assertEqual(threads(f"-DCMAKE_PROJECT_INCLUDE={self.package}/ptxrwAllTargets.cmake", "-DPTXRW_CONTRACTS=first"), ["0x60"])
        self.assertEqual(threads("-DPTXRW_CONTRACTS=first;second"), ["0xa0"])
        self.command(ccache, "--zero-stats", env=self.env)
        self.assertEqual(threads("-DPTXRW_CONTRACTS=first"), ["0x60"])
        self.assertRegex(self.command(ccache, "--print-stats", env=self.env).stdout, r"_cache_hit\t1")
        self.assertNotIn("Building", self.build())

        self.program.unlink()
        self.write(self.program, f'#!/bin/sh\n[ "$1" = --version ] && exec echo ptxrw 0.2.0+0\nexec "{support.PTXRW}" "$@"\n')
        self.program.chmod(0o755)
        self.assertIn("Building", self.build())

    def test_a_target_that_links_wrapped_code_to_its_own(self):
        support.tool("ninja")
        shutil.copytree(support.FIXTURES / "wrap", self.folder / "project")
        self.write(
            "project/CMakeLists.txt",
            START + "set(CMAKE_CUDA_SEPARABLE_COMPILATION ON)\nset(CMAKE_POSITION_INDEPENDENT_CODE ON)\n"
            "add_subdirectory(first)\nadd_library(both SHARED m2.cu)\ntarget_link_libraries(both first)\n",
        )
        self.write(
            "project/first/CMakeLists.txt",
            "find_package(ptxrw 0.1 REQUIRED)\nadd_library(first ../m1.cu)\n"
            "ptxrw_add_to_target(first CONTRACTS rules OPTIONS -Werror --json report)\n",
        )
        self.write("project/first/rules", ".func * .abi_preserve 8\n.callprototype * .abi_preserve 8\n")
        self.configure("-G", "Ninja", f"-Dptxrw_DIR={self.package}")
        self.assertIn("[abi-ambiguous]", self.build(status=1))
        self.assertEqual(json.loads(self.read("out/report"))["modules"][0]["status"], "passed")

    def test_a_project_with_no_cuda(self):
        self.write("project/CMakeLists.txt", "cmake_minimum_required(VERSION 3.18)\nproject(demo NONE)\n")
        result = self.configure(f"-DCMAKE_PROJECT_INCLUDE={self.package}/ptxrwAllTargets.cmake", status=1)
        self.assertIn("does not enable the language CUDA", result.stderr)
