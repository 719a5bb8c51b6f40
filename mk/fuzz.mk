# make fuzz                          a short, seeded pass of each fuzz target; needs clang, nvcc and cuobjdump
# make fuzz FOR=900 FUZZ=ptx         a run of 900 seconds, which keeps what it learns in build/fuzz

FOR := 0
FUZZ := ptx contract binary
variant_fuzz := $(variant_asan) -fsanitize=fuzzer-no-link
FUZZ_OBJECTS := $(call objects_of,tests/fuzz)

.PHONY: fuzz fuzz-run
.SECONDARY: $(FUZZ_OBJECTS)

fuzz:
	@scripts/packages check clang
	$(MAKE) CC=clang VARIANT=fuzz fuzz-run

fuzz-run: $(FUZZ:%=$(BUILD)/fuzz_%)
	tests/fuzz/run.py $(BUILD) $(FUZZ) --seconds $(FOR)

$(BUILD)/fuzz_%: $(BUILD)/tests/fuzz/fuzz_%.o $(BUILD)/tests/fuzz/properties.o $(LIBRARY_OBJECTS) $(call objects_of,tool/system tool/binary)
	$(CC) $(ALL_CFLAGS) -fsanitize=fuzzer $(LDFLAGS) $^ $(PROGRAM_LIBS) -o $@

$(BUILD)/fuzz_ptx: $(BUILD)/tests/fuzz/mutate_ptx.o

-include $(FUZZ_OBJECTS:.o=.d)
