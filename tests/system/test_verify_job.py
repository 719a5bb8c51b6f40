"""The steps of the manual's job for GitHub Actions, on a pull request in a local repository."""

import re
import textwrap

import support
from verifying import VerifyCase, kernel, module

PAGE = support.ROOT / "docs" / "ci.md"
MAKEFILE = ".PHONY: ptx\nptx:\n\tmkdir -p ptx && cp k.in ptx/k.ptx\n"


def step(name):
    return textwrap.dedent(re.search(rf"- name: {name}\n(?:.*\n)*? +run: \|\n((?: {{10}}.*\n)+)", PAGE.read_text())[1])


class Job(VerifyCase):
    def commit(self, live):
        self.write("Makefile", MAKEFILE)
        self.write("k.in", module(kernel("k", live)))
        self.command("git", "init", "-q")
        self.command("git", "add", ".")
        self.command("git", "-c", "user.name=a", "-c", "user.email=a@example.org", "commit", "-qm", "k")

    def run_job(self, status):
        env = {
            "PTXRW": support.PTXRW,
            "PTXAS": support.ptxas(13),
            "RUNNER_TEMP": self.folder,
            "GITHUB_SHA": self.command("git", "rev-parse", "HEAD").stdout.strip(),
        }
        said = self.command("bash", "-ec", step("Measure the target branch"), env=env).stdout
        self.command("bash", "-ec", step("Verify"), env=env, status=status)
        return said + self.read("summary.md")

    def test_a_regression_fails_also_where_the_target_fails_its_budget(self):
        self.write("app.contract", ".budget * .registers 8\n")
        self.commit(20)
        self.write("app.contract", ".budget * .registers 255\n")
        self.commit(60)
        self.assertRegex(self.run_job(1), r"'k' has \d+ registers on sm_80, up from")

    def test_the_pull_request_that_adds_the_job_passes(self):
        self.commit(20)
        self.write("app.contract", ".budget * .spill 0\n")
        self.commit(60)
        self.assertRegex(self.run_job(0), "(?s)::warning::.*verify: passed")
