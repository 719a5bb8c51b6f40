"""The verifier gives ptxas's verdict on declarations, initial values, labels and calls."""

import json
import os

import support

HEADER = ".version 9.0\n.target sm_90\n.address_size 64\n"
KERNEL = (
    ".visible .entry k(.param .u64 kp) {"
    " .reg .b32 %r<4>; .reg .b64 %rd<4>; .reg .pred %p<2>; .reg .f32 %f<2>; .reg .b16 %h<2>;"
)


def read_verdicts():
    for line in (support.FIXTURES / "verifier" / "verdicts.txt").read_text().splitlines():
        if line and not line.startswith("#"):
            verdict, text = line.split(None, 1)
            before, in_kernel, body = text.partition("KERNEL")
            yield text, verdict == "takes", f"{HEADER}{before}{KERNEL + body + ' }' if in_kernel else ''}\n"


class Verdicts(support.TestCase):
    def test_check_gives_each_verdict(self):
        rows = list(read_verdicts())
        for number, (_, _, module) in enumerate(rows):
            self.write(f"{number}.ptx", module)
        result = self.ptxrw("check", "-Wno-abi-mismatch", "-Werror=symbol", "--json", "-", ".", status=1)
        errors = [found for found in json.loads(result.stdout)["diagnostics"] if found["severity"] == "error"]
        refused = {os.path.basename(found["file"]) for found in errors}
        wrong = [text for number, (text, takes, _) in enumerate(rows) if takes == (f"{number}.ptx" in refused)]
        self.assertEqual(wrong, [])

    def test_ptxas_gives_each_verdict(self):
        """A part of them under a sanitizer, where this would only be repeated."""
        rows = list(read_verdicts())[:: 20 if support.SANITIZED else 1]
        command = [support.ptxas(13), "-c", "-arch=sm_90", "-", "-o", os.devnull]
        statuses = [support.run(*command, stdin=module, status=None).returncode for _, _, module in rows]
        self.assertEqual([text for (text, takes, _), status in zip(rows, statuses) if takes != (status == 0)], [])
