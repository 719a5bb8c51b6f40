# See tests/README.md.

UNIT ?=
ONLY ?=
UNIT_PROGRAM := $(BUILD)/unit-tests$(if $(UNIT),-$(UNIT))
UNIT_SOURCES := $(wildcard tests/unit/test_$(or $(UNIT),*).c) $(filter-out tests/unit/test_%,$(wildcard tests/unit/*.c))
UNIT_OBJECTS := $(UNIT_SOURCES:%.c=$(BUILD)/%.o)

.PHONY: test test-unit test-system test-threads

test:
	@scripts/packages check test
	$(MAKE) test-unit test-system
	$(MAKE) VARIANT=asan BUILD=$(BUILD)/asan test-unit test-system

test-unit: $(UNIT_PROGRAM)
	$(UNIT_PROGRAM) --timeout 600

# Programs that system tests run are further prerequisites, added where they are built.
test-system: all
	tests/run.py --ptxrw $(BUILD)/ptxrw $(ONLY)

# For VARIANT=tsan: the tests that run several jobs at once.
test-threads: all
	tests/run.py --ptxrw $(BUILD)/ptxrw batch

$(UNIT_PROGRAM): $(UNIT_OBJECTS) $(LIBRARY_OBJECTS) $(filter-out %/cli/main.o,$(PROGRAM_OBJECTS))
	$(CC) $(ALL_CFLAGS) $(LDFLAGS) $^ $(PROGRAM_LIBS) -lcriterion -o $@

-include $(UNIT_OBJECTS:.o=.d)
