# make bench-sass   counts SASS instructions as compiled, rewritten and recompiled; leaves the files in build/sass
# make gpu-test     runs original and rewritten code on a GPU, and skips without one
# make coverage     runs the tests, and reports the line coverage of the library

.PHONY: bench-sass gpu-test coverage coverage-report

bench-sass: $(BUILD)/ptxrw
	PATH="$$PATH$${PTXRW_TEST_TOOLS:+:$$PTXRW_TEST_TOOLS}" scripts/bench-sass $< --keep $(BUILD)/sass

gpu-test: $(BUILD)/ptxrw
	PTXRW=$< PYTHONPATH=tests python3 -m gpu.compare

coverage:
	@scripts/packages check test coverage
	$(MAKE) VARIANT=coverage coverage-report

coverage-report:
	mkdir -p $(BUILD)/report
	find $(BUILD) -name '*.gcda' -delete
	$(MAKE) test-unit test-system
	gcovr $(BUILD) --root . $(LIBRARY_FOLDERS:%=--filter %/) --gcov-ignore-parse-errors \
	    --txt - --html-details $(BUILD)/report/index.html
