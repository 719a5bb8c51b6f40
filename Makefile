# make             builds build/ptxrw
# make test        runs every test
# make VARIANT=X   builds into build/X instead; X is asan, tsan, debug or coverage
# The other targets are in mk/.

VERSION := 0.2.0
VARIANT ?=
BUILD ?= build$(if $(VARIANT),/$(VARIANT))

LIBRARY_FOLDERS := base isa isa/table tree lexer parser contract step ir check $(patsubst %/,%,$(wildcard check/*/)) rewrite emit api
PROGRAM_FOLDERS := $(patsubst %/,%,$(wildcard tool/*/))

variant_ := -O3 -g -flto=auto
variant_debug := -O0 -g -DVERIFY_EACH_PASS
variant_asan := -O1 -g -fsanitize=address,undefined -fno-sanitize-recover=all -DARENA_SEPARATE_BLOCKS -DVERIFY_EACH_PASS
variant_tsan := -O1 -g -fsanitize=thread
variant_coverage := -O0 -g --coverage -fprofile-update=atomic -DVERIFY_EACH_PASS

WARNINGS := -Wall -Wextra -Werror -Wshadow -Wstrict-prototypes -Wmissing-prototypes
INCLUDES := -I. -Iinclude -I$(BUILD) -D_GNU_SOURCE
ALL_CFLAGS = -std=gnu11 $(WARNINGS) $(INCLUDES) -pthread $(variant_$(VARIANT)) $(CPPFLAGS) $(CFLAGS)

# Builds start ptxrw once for each file, and loading five shared libraries would double that cost.
LIBRARY_LIBS := -liberty
PROGRAM_LIBS := -Wl,-Bstatic -ljansson -lelf -lz -lzstd -llz4 -lxxhash $(LIBRARY_LIBS) -Wl,-Bdynamic

GENERATED := $(patsubst %.re,$(BUILD)/%.c,$(wildcard lexer/*.re)) $(patsubst %.y,$(BUILD)/%.c,$(wildcard parser/*.y))
objects_of = $(patsubst %.c,$(BUILD)/%.o,$(wildcard $(addsuffix /*.c,$(1))))
LIBRARY_OBJECTS := $(call objects_of,$(LIBRARY_FOLDERS)) $(GENERATED:.c=.o)
PROGRAM_OBJECTS := $(call objects_of,$(PROGRAM_FOLDERS))

.DELETE_ON_ERROR:
.SUFFIXES:
.SECONDARY: $(GENERATED)
.PHONY: all clean

all: $(BUILD)/ptxrw

$(BUILD)/ptxrw: $(LIBRARY_OBJECTS) $(PROGRAM_OBJECTS)
	$(CC) $(ALL_CFLAGS) $(LDFLAGS) $^ $(PROGRAM_LIBS) -o $@

$(BUILD)/%.o: %.c | $(BUILD)/prerequisites-found
	@mkdir -p $(@D)
	$(CC) $(ALL_CFLAGS) -MMD -MP -c $< -o $@

$(call objects_of,parser): $(BUILD)/parser/grammar.c

$(BUILD)/%.o: $(BUILD)/%.c
	$(CC) $(ALL_CFLAGS) -MMD -MP -c $< -o $@

$(BUILD)/%.c: %.re lexer/patterns.inc | $(BUILD)/prerequisites-found
	@mkdir -p $(@D)
	re2c -W -Werror --no-generation-date --bit-vectors -Ilexer $< -o $@

$(BUILD)/%.c: %.y | $(BUILD)/prerequisites-found
	@mkdir -p $(@D)
	bison -Wall -Werror --header $< -o $@

# The version names the source too, so that a cache keyed by it drops what another ptxrw made.
SOURCES := $(sort $(wildcard $(foreach kind,c h def inc re y,$(addsuffix /*.$(kind),$(LIBRARY_FOLDERS) $(PROGRAM_FOLDERS)))))
$(BUILD)/api/version.o: $(SOURCES) Makefile
$(BUILD)/api/version.o tidy/api/version.c: private INCLUDES += \
    -DPTXRW_BUILD_VERSION='"$(VERSION)+$(shell sha256sum $(SOURCES) | sha256sum | cut -c1-16)"'

$(BUILD)/prerequisites-found:
	@mkdir -p $(@D)
	@CC="$(CC)" CPPFLAGS="$(CPPFLAGS)" scripts/packages check build
	@touch $@

clean:
	rm -rf build

include $(sort $(wildcard mk/*.mk))
-include $(LIBRARY_OBJECTS:.o=.d) $(PROGRAM_OBJECTS:.o=.d)
