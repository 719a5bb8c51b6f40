# make bench-sass              counts SASS instructions as compiled, rewritten and recompiled; leaves the files in build/sass
# make check-gates             holds the table of instructions and the gates against each ptxas on PATH and in $PTXRW_TEST_TOOLS
# make check-versions PTX=DIR  gives a library's kernels versions, runs them in the evaluator and assembles them
# make gpu-test [PTXRW=FILE]   runs original and rewritten code on a GPU, and skips without one; FILE was built elsewhere
# make coverage                runs the tests, and reports the line coverage of the library
# CHECK=--help lists the flags of check-versions and gpu-test.

.PHONY: bench-sass check-gates check-versions gpu-test coverage coverage-report

bench-sass: $(BUILD)/ptxrw
	PATH="$$PATH$${PTXRW_TEST_TOOLS:+:$$PTXRW_TEST_TOOLS}" scripts/bench-sass $< --keep $(BUILD)/sass

ASSEMBLERS = $(sort $(realpath $(addsuffix /ptxas,$(subst :, ,$(PATH) $(PTXRW_TEST_TOOLS)))))
$(BUILD)/forms: $(BUILD)/scripts/gates/forms.o $(call objects_of,base isa isa/table)
	$(CC) $(ALL_CFLAGS) $(LDFLAGS) $^ -o $@
-include $(BUILD)/scripts/gates/forms.d

check-gates: $(BUILD)/ptxrw $(BUILD)/forms
	$(if $(ASSEMBLERS),,$(error there is no ptxas on PATH))
	for ptxas in $(ASSEMBLERS); do scripts/gates/compare --ptxrw $< --ptxas $$ptxas || exit; done
	scripts/gates/rows --ptxrw $< $(addprefix --ptxas ,$(ASSEMBLERS))

check-versions: $(BUILD)/ptxrw
	$(if $(PTX),,$(error name the modules, or their folders, with PTX=))
	PTXRW=$< PYTHONPATH=tests python3 -m versions.library --work $(BUILD)/versions $(CHECK) $(PTX)

gpu-test: $(if $(PTXRW),,$(BUILD)/ptxrw)
	PTXRW=$(or $(PTXRW),$<) PYTHONPATH=tests python3 -m gpu.compare $(CHECK)

coverage:
	@scripts/packages check test coverage
	$(MAKE) VARIANT=coverage coverage-report

coverage-report:
	mkdir -p $(BUILD)/report
	find $(BUILD) -name '*.gcda' -delete
	$(MAKE) test-unit test-system
	gcovr $(BUILD) --root . $(LIBRARY_FOLDERS:%=--filter %/) --gcov-ignore-parse-errors \
	    --txt - --html-details $(BUILD)/report/index.html
