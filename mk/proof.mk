# make bench-sass   counts SASS instructions as compiled, rewritten and recompiled; leaves the files in build/sass
# make check-gates  holds the gate tables against each ptxas on PATH and in $PTXRW_TEST_TOOLS
# make gpu-test     runs original and rewritten code on a GPU, and skips without one
# make coverage     runs the tests, and reports the line coverage of the library

.PHONY: bench-sass check-gates gpu-test coverage coverage-report

bench-sass: $(BUILD)/ptxrw
	PATH="$$PATH$${PTXRW_TEST_TOOLS:+:$$PTXRW_TEST_TOOLS}" scripts/bench-sass $< --keep $(BUILD)/sass

ASSEMBLERS = $(sort $(realpath $(addsuffix /ptxas,$(subst :, ,$(PATH) $(PTXRW_TEST_TOOLS)))))
check-gates: $(BUILD)/ptxrw
	$(if $(ASSEMBLERS),,$(error there is no ptxas on PATH))
	for ptxas in $(ASSEMBLERS); do scripts/gates/compare --ptxrw $< --ptxas $$ptxas || exit; done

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
