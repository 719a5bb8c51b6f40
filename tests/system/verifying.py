"""What the tests of verify share."""

import json

import support

KERNEL = ".visible .entry k(.param .u64 p)\n{\n    ret;\n}\n"


def module(body=KERNEL, target="sm_80", version="8.0"):
    return f".version {version}\n.target {target}\n.address_size 64\n{body}"


def kernel(name, live=2, bounds="", more=""):
    """One that keeps `live` values in registers at once. `more` is further statements."""
    loads = "".join(f"    ld.volatile.global.b32 %v{i}, [%p+{4 * i}];\n" for i in range(live))
    stores = "".join(f"    st.volatile.global.b32 [%p+{4 * i}], %v{live - 1 - i};\n" for i in range(live))
    start = f"    .reg .b64 %p;\n    .reg .b32 %v<{live}>;\n    ld.param.u64 %p, [p];\n"
    return f".visible .entry {name}(.param .u64 p) {bounds}\n{{\n{start}{loads}{more}\n{stores}    ret;\n}}\n"


def memory(space, size):
    """Statements for `more` that need so many bytes of .shared or .local memory."""
    use = f"add.u32 %b, %a, %v0; st.{space}.b32 [%b], %v1; add.u32 %b, %a, %v1; ld.{space}.b32 %v0, [%b];"
    return f".{space} .align 4 .b8 {space}_bytes[{size}]; {{ .reg .b32 %a, %b; mov.u32 %a, {space}_bytes; {use} }}"


def by_name(report):
    assemblies = [assembly for entry in report["modules"] for assembly in entry["assemblies"]]
    return {function["name"]: function for assembly in assemblies for function in assembly["functions"]}


class VerifyCase(support.TestCase):
    def verify(self, *arguments, release=(13,), **options):
        return self.ptxrw("verify", "--ptxas", support.ptxas(*release), *arguments, **options)

    def report(self, *arguments, **options):
        return json.loads(self.verify("--json", "-", *arguments, **options).stdout)

    def assembly(self, *arguments, **options):
        (only,) = self.report(*arguments, **options)["modules"][0]["assemblies"]
        return only

    def functions(self, *arguments, **options):
        return {function["name"]: function for function in self.assembly(*arguments, **options)["functions"]}

    def script(self, name, action=None, release="13.0"):
        """A ptxas that names that release, and otherwise does the action or runs the real one."""
        action = action or f'exec "{support.ptxas(13)}" "$@"'
        text = f'#!/bin/sh\n[ "$1" = --version ] && echo "release {release}" && exit\n{action}\n'
        path = self.write(name, text)
        path.chmod(0o755)
        return path
