# make bench                        times ptxrw against its peers on cuBLAS's PTX, and judges the speed goals
# make bench BENCH="--quick"        leaves out the slow peers; BENCH=--help lists the other flags
# make bench-chart                  does the same, and draws docs/speed.svg
# make bench-scaling [BENCH=TEXT]   runs generated worst cases at two sizes

BENCH ?=

.PHONY: bench bench-chart bench-scaling

bench-chart: CHART := --chart docs/speed.svg
bench bench-chart: $(BUILD)/ptxrw
	@scripts/packages check bench
	PATH="$$PATH$${PTXRW_TEST_TOOLS:+:$$PTXRW_TEST_TOOLS}" scripts/bench/speed.py $< $(CHART) $(BENCH)

bench-scaling: $(BUILD)/ptxrw
	@scripts/packages check bench
	scripts/bench/scaling.py $< $(BENCH)
