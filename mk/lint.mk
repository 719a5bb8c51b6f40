# make lint                          checks the format, clang-tidy's findings, the scripts and the layers
# make lint-c C_FILES="a.c a.h"      checks only those
# make format                        rewrites the C files in the project's format

C_FILES := $(sort $(shell find $(wildcard $(LIBRARY_FOLDERS) $(PROGRAM_FOLDERS) include examples packaging tests scripts) -name '*.[ch]'))
scripts_in = $(shell grep -rlsE '^\#!.*\b($(1))\b' scripts packaging .ci --exclude-dir=__pycache__)

.PHONY: lint lint-c lint-scripts format

lint: lint-c lint-scripts
	scripts/check-layers

lint-c: $(patsubst %,tidy/%,$(filter %.c,$(C_FILES)))
	clang-format --dry-run --Werror $(C_FILES)

tidy/examples/nvrtc.c tidy/examples/jit.c: private INCLUDES += $(shell scripts/nvcc-folders INCLUDES | sed "s/.*/-isystem '&'/")

tidy/%: $(GENERATED)
	@clang-tidy --quiet $* -- -std=gnu11 $(INCLUDES) -fno-caret-diagnostics

lint-scripts:
	mypy --strict --scripts-are-modules --cache-dir=$(BUILD)/mypy \
	    $(sort $(call scripts_in,python3) $(shell find scripts -name '*.py'))
	shellcheck $(call scripts_in,bash|sh) $(wildcard .ci/run)

format:
	clang-format -i $(C_FILES)
