# make bench-verify                          times verify against plain ptxas on cuSPARSE's PTX, and judges its goals
# make bench-verify BENCH="--only cores"     the one goal that goes by the clock; BENCH=--help lists the other flags

.PHONY: bench-verify

bench-verify: $(BUILD)/ptxrw
	scripts/bench/verify_cost.py $< $(BENCH)
