"""The CMake package, around the program under test. test_install.py has it as it is installed."""

import os
import shutil

import support
from compiled import Inspected
from wrapped import QUICKLY

KERNEL = 'extern "C" __global__ void render(unsigned *p, unsigned n) { p[threadIdx.x] /= n; }\n'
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
        cuda = (f"-DCMAKE_CUDA_COMPILER={support.tool('nvcc')}", "-DCMAKE_CUDA_ARCHITECTURES=90")
        cuda += ("-DCMAKE_CUDA_COMPILER_FORCED=ON", f"-DCMAKE_CUDA_FLAGS={QUICKLY}")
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
        self.configure("-G", "Unix Makefiles")
        self.build()

        def rebuilt(*settings):
            self.configure(*settings)
            self.assertIn("Building", self.build())
            return self.dump("out/kernels/libk.a", "-ptx")

        # The manual's loop of profiling, with the line that a launch would print.
        everything = f"-DCMAKE_PROJECT_INCLUDE={self.package}/ptxrwAllTargets.cmake"
        self.assertIn("vprintf", rebuilt(everything, "-DPTXRW_OPTIONS=--profile-generate -Werror"))
        self.write("log", "ptxrw-profile/1 render 1 .ntid 96,1,1 .nctaid 1,1,1 .param 1=80\n")
        self.ptxrw("tune", "--profile", "log", "out/kernels/libk.a", "-o", "tuned", env={"PTXRW_CACHE": self.folder / "tune"})
        self.write("more", ".entry render .reqntid 96\n")
        ptx = rebuilt("-DPTXRW_OPTIONS=", "-DPTXRW_CONTRACTS=tuned;more")
        self.assertRegex(ptx, r"(?s)\.reqntid 96.*mul\.hi")
        self.assertNotIn("vprintf", ptx)

        self.command(ccache, "--zero-stats", env=self.env)
        self.assertIn("vprintf", rebuilt("-DPTXRW_OPTIONS=--profile-generate -Werror", "-DPTXRW_CONTRACTS="))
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
            "find_package(ptxrw 0.1 REQUIRED)\nadd_library(first ../m1.cu k.cu)\n"
            "ptxrw_add_to_target(first CONTRACTS rules OPTIONS -Werror --profile-generate)\n",
        )
        self.write("project/first/k.cu", KERNEL)
        rules = (".func * .abi_preserve 8", ".callprototype * .abi_preserve 8", ".entry * .maxnreg none")
        self.write("project/first/rules", "\n".join((*rules, ".specialize render .param 1 = 80")))
        self.configure("-G", "Ninja", f"-Dptxrw_DIR={self.package}", "-DCMAKE_CUDA_ARCHITECTURES=90-real")
        said = self.build(status=1)
        self.assertIn("[abi-ambiguous]", said)
        # The static library may be linked elsewhere too.
        self.assertRegex(said, r"m1\.cu.*\[abi-link\]")
        self.assertNotIn("-Wno-abi-link", self.read("out/build.ninja") + self.read("out/CMakeFiles/rules.ninja"))
        self.write("project/CMakeLists.txt", self.read("project/CMakeLists.txt") + "ptxrw_add_to_target(both)\n")
        self.configure()
        self.assertIn("-Wno-abi-link", self.read("out/build.ninja") + self.read("out/CMakeFiles/rules.ninja"))
        # The version multiplies by a fifth.
        self.assertRegex(self.dump("out/first/libfirst.a", "-sass"), "0xcccccccd|-0x33333333")
        self.assertIn("vprintf", self.dump("out/first/libfirst.a", "-symbols"))

    def test_a_project_with_no_cuda(self):
        self.write("project/CMakeLists.txt", "cmake_minimum_required(VERSION 3.18)\nproject(demo NONE)\n")
        result = self.configure(f"-DCMAKE_PROJECT_INCLUDE={self.package}/ptxrwAllTargets.cmake", status=1)
        self.assertIn("does not enable the language CUDA", result.stderr)
