# make mistakes                          plants mistakes in the probes and fixtures, and judges how many check finds
# make mistakes FOLDERS="a b"            takes statements from the modules in those folders too
# make mistakes MISTAKES="--only mma"    MISTAKES=--help lists the flags
# It needs ptxas 13.3 or later, on PATH or in PTXRW_TEST_TOOLS.

FOLDERS ?=
MISTAKES ?=

.PHONY: mistakes

mistakes: $(BUILD)/ptxrw $(BUILD)/forms
	PATH="$$PATH$${PTXRW_TEST_TOOLS:+:$$PTXRW_TEST_TOOLS}" scripts/mistakes/benchmark $< \
	    tests/fixtures/producers $(FOLDERS) --cache $(BUILD)/mistakes $(MISTAKES)
