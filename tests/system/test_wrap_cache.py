"""No cache may serve what another contract, other options or another ptxrw made."""

import os
import re
import shutil
from pathlib import Path

import support
from wrapped import BLOCK_SIZE, QUICKLY, Wrapped

KERNEL = 'extern "C" __global__ void render(unsigned *p) { p[threadIdx.x] /= blockDim.x; }\n'


class Ccache(Wrapped):
    def setUp(self):
        super().setUp()
        self.ccache = support.tool("ccache")
        support.tool("nvcc")
        self.env = {"CCACHE_DIR": self.folder / "cache", "CCACHE_DISABLE": None, "CCACHE_PREFIX": None}
        # ccache distrusts a file that was written a moment ago.
        os.utime(self.write("k.cu", KERNEL), (1, 1))
        self.compile = ("nvcc", QUICKLY, "-c", "-arch=sm_90", "k.cu", "-o", "k.o")

    def hits(self):
        counts = dict(map(str.split, self.command(self.ccache, "--print-stats", env=self.env).stdout.splitlines()))
        return int(counts["direct_cache_hit"]) + int(counts["preprocessed_cache_hit"])

    def test_behind_wrap(self):
        """With ccache as the host compiler too, and with a prefix of the user's own."""
        prefix = self.script("prefix", 'echo "$*" >> calls; exec "$@"')
        (self.folder / "gcc").symlink_to(self.ccache)
        self.env.update(PATH=f"{self.folder}:{support.search_path()}", CCACHE_PREFIX=prefix)
        for threads, hits in [(96, 0), (96, 1), (160, 1)]:
            self.write("rules", f".entry render .reqntid {threads}\n")
            self.wrap("-c", "rules", self.ccache, *self.compile, env=self.env)
            self.assert_folded("k.o", threads=threads)
            self.assertEqual(self.hits(), hits)
            (self.folder / "k.o").unlink()
        self.assertEqual(self.read("calls").count("nvcc -"), 2)

    def test_in_front_of_wrap(self):
        """It is moved behind, also if another stands there already."""
        for threads, behind, hits in [(96, (), 0), (96, (), 1), (96, ("ccache",), 2), (160, ("ccache",), 2)]:
            os.utime(self.write("rules", f".entry render .reqntid {threads}\n"), (1, 1))
            command = (self.ccache, support.PTXRW, "wrap", "--contract=rules", *behind, *self.compile)
            self.assertEqual(self.command(*command, env=self.env).stderr, "")
            self.assert_folded("k.o", threads=threads)
            self.assertEqual(self.hits(), hits)
            (self.folder / "k.o").unlink()

    def test_wrap_as_its_prefix_is_refused(self):
        """ccache's key would not hold the contract."""
        self.write("rules", BLOCK_SIZE)
        self.env["CCACHE_PREFIX"] = self.script("prefix", f'exec "{support.PTXRW}" wrap -c rules "$@"')
        self.assertIn("wrap ... ccache nvcc", self.command(self.ccache, *self.compile, env=self.env, status=2).stderr)

    def test_a_report_tells_of_a_compile_that_never_began(self):
        self.wrap("--junit", "report", self.ccache, "no-such-nvcc", "-c", "k.cu", env=self.env, status=1)
        self.assertIn('errors="1"', self.read("report"))

    def test_a_setting_that_would_undo_the_way_in(self):
        self.assertIn("keep ptxrw from", self.wrap(self.ccache, "prefix_command=nice", *self.compile, status=2).stderr)


class Key(Wrapped):
    def key(self, options="-c 'my rules'"):
        return self.stand_in("--version", options=options, env={"PTXAS": "true"}).stdout.splitlines()[-1]

    def test_it_names_the_source_of_ptxrw(self):
        self.write("my rules", BLOCK_SIZE)
        version = self.ptxrw("--version").stdout.strip()
        self.assertRegex(self.key(), rf"^{re.escape(version)}, options and contracts [0-9a-f]{{32}}$")

    def test_contracts_with_one_crc(self):
        keys = set()
        for name in ("plumless", "buckeroo"):
            self.write("my rules", f".entry {name} .reqntid 96\n")
            keys.add(self.key())
        self.assertEqual(len(keys), 2)

    def test_the_version_follows_every_file_of_the_program(self):
        build = support.PTXRW.parent
        named = (word for rules in build.rglob("*.d") for word in rules.read_text(encoding="utf-8").split())
        used = {path for path in map(Path, set(named)) if not path.is_absolute() and (support.ROOT / path).is_file()}
        folders = {path.parts[0] for path in used} - {"build", "include", "tests", "packaging", "examples", "scripts"}
        for folder in (*folders, "mk"):
            shutil.copytree(support.ROOT / folder, self.folder / folder, dirs_exist_ok=True)
        shutil.copy(support.ROOT / "Makefile", self.folder)

        def version():
            plan = self.command("make", "-n", "build/api/version.o", env={"MAKEFLAGS": None, "VARIANT": None, "BUILD": None})
            return re.search(r'PTXRW_BUILD_VERSION=\'"(.*?)"', plan.stdout)[1]

        seen = [version()]
        self.assertEqual(self.ptxrw("--version").stdout, f"ptxrw {seen[0]}\n")
        # One file of each kind in each folder.
        samples = {(path.parent, path.suffix): path for path in sorted(used) if path.parts[0] in folders}
        for path in (*samples.values(), "lexer/lexer.re", "parser/grammar.y"):
            self.write(path, self.read(path) + "\n")
            seen.append(version())
            self.assertEqual(len(set(seen)), len(seen), path)
