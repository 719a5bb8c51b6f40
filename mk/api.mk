# libptxrw, static and shared, and ptxrw-ptxas, which is the command under another name.

SONAME := libptxrw.so.0
OBJCOPY ?= objcopy

all: $(BUILD)/libptxrw.a $(BUILD)/libptxrw.so $(BUILD)/ptxrw-ptxas

# The command shares these objects. Hidden symbols cost it nothing for being position-independent.
$(LIBRARY_OBJECTS): ALL_CFLAGS += -fPIC -fvisibility=hidden

# One object of machine code, with the demangler in it and every name but ptxrw_* made local, so that the
# static library neither clashes with its user's names nor needs their compiler to be ours.
FINISH_LTO = $(if $(findstring clang,$(shell $(CC) --version)),,-flinker-output=nolto-rel)
$(BUILD)/libptxrw.o: $(LIBRARY_OBJECTS)
	$(CC) $(filter-out -fsanitize=% --coverage -pthread,$(ALL_CFLAGS)) -fPIC $(FINISH_LTO) -r -nostdlib $^ $(LIBRARY_LIBS) -o $@
	$(OBJCOPY) --wildcard --keep-global-symbol='ptxrw_*' $@

$(BUILD)/libptxrw.a: $(BUILD)/libptxrw.o
	$(AR) rcsD $@ $<

$(BUILD)/$(SONAME): $(BUILD)/libptxrw.o
	$(CC) $(ALL_CFLAGS) $(LDFLAGS) -shared -Wl,-soname,$(SONAME) -Wl,--exclude-libs,ALL $< -o $@

$(BUILD)/libptxrw.so: $(BUILD)/$(SONAME)
	ln -sf $(SONAME) $@

$(BUILD)/ptxrw-ptxas: $(BUILD)/ptxrw
	ln -sf ptxrw $@
