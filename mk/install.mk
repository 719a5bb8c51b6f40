# make install, make uninstall   below PREFIX, and below DESTDIR if that is given
# make dist                      a source archive of the tracked files, in build/
# make deb                       a Debian package, in build/

PREFIX ?= /usr/local
BINDIR ?= $(PREFIX)/bin
LIBDIR ?= $(PREFIX)/lib
INCLUDEDIR ?= $(PREFIX)/include
DATADIR ?= $(PREFIX)/share

.PHONY: install uninstall dist deb

# A path as one word for the shell, whatever it holds.
quoted = '$(subst ','\'',$(1))'
staged = $(call quoted,$(DESTDIR)$(1))
# The package files find the rest from where they lie, so an installation can be moved.
from_libdir = $$(realpath -ms --relative-to=$(call quoted,$(LIBDIR)) $(call quoted,$(1)))
FILL_IN = sed -e 's|@VERSION@|$(VERSION)|' -e 's|@SONAME@|$(SONAME)|g' \
    -e "s|@BINDIR@|$(call from_libdir,$(BINDIR))|" -e "s|@INCLUDEDIR@|$(call from_libdir,$(INCLUDEDIR))|"

# Everything that is installed, for both targets. $(1) is `put` or `take`.
define installation
	$(call $(1),program,$(BUILD)/ptxrw,$(BINDIR)/ptxrw)
	$(call $(1),link,ptxrw,$(BINDIR)/ptxrw-ptxas)
	$(call $(1),file,include/ptxrw.h,$(INCLUDEDIR)/ptxrw.h)
	$(call $(1),file,$(BUILD)/libptxrw.a,$(LIBDIR)/libptxrw.a)
	$(call $(1),file,$(BUILD)/$(SONAME),$(LIBDIR)/$(SONAME))
	$(call $(1),link,$(SONAME),$(LIBDIR)/libptxrw.so)
	$(call $(1),template,packaging/ptxrw.pc.in,$(LIBDIR)/pkgconfig/ptxrw.pc)
	$(call $(1),template,packaging/ptxrwConfig.cmake.in,$(LIBDIR)/cmake/ptxrw/ptxrwConfig.cmake)
	$(call $(1),file,packaging/ptxrwAllTargets.cmake,$(LIBDIR)/cmake/ptxrw/ptxrwAllTargets.cmake)
	$(call $(1),template,packaging/ptxrwConfigVersion.cmake.in,$(LIBDIR)/cmake/ptxrw/ptxrwConfigVersion.cmake)
	$(call $(1),template,$(BUILD)/ptxrw.1.in,$(DATADIR)/man/man1/ptxrw.1)
	$(call $(1),template,packaging/ptxrw-ptxas.1.in,$(DATADIR)/man/man1/ptxrw-ptxas.1)
	$(call $(1),template,packaging/ptxrw-contract.5.in,$(DATADIR)/man/man5/ptxrw-contract.5)
	$(call $(1),template,$(BUILD)/completion.bash.in,$(DATADIR)/bash-completion/completions/ptxrw)
	$(foreach page,README.md CHANGELOG.md $(wildcard docs/*.* examples/*.*),
	$(call $(1),file,$(page),$(DATADIR)/doc/ptxrw/$(page)))
endef
put_program = install -D -m 755 $(1) $(2)
put_file = install -D -m 644 $(1) $(2)
put_link = ln -sf $(1) $(2)
put_template = $(FILL_IN) $(1) | install -D -m 644 /dev/stdin $(2)
put = @echo install $(call staged,$(3)); $(call put_$(1),$(2),$(call staged,$(3)))
take = rm -f $(call staged,$(3))

DESCRIBED := $(BUILD)/ptxrw.1.in $(BUILD)/completion.bash.in
OWN_FOLDERS = $(call staged,$(LIBDIR)/cmake/ptxrw) $(call staged,$(DATADIR)/doc/ptxrw/examples) \
    $(call staged,$(DATADIR)/doc/ptxrw/docs) $(call staged,$(DATADIR)/doc/ptxrw)

install: all $(DESCRIBED)
	$(call installation,put)

uninstall:
	$(call installation,take)
	for folder in $(OWN_FOLDERS); do [ ! -d "$$folder" ] || rmdir --ignore-fail-on-non-empty "$$folder"; done

test-system: $(DESCRIBED)

$(BUILD)/describe: packaging/describe.c $(LIBRARY_OBJECTS) $(filter-out %/cli/main.o,$(PROGRAM_OBJECTS))
	$(CC) $(ALL_CFLAGS) $(LDFLAGS) $^ $(PROGRAM_LIBS) -o $@

$(BUILD)/ptxrw.1.in: FORMAT := man
$(BUILD)/completion.bash.in: FORMAT := bash
$(DESCRIBED): $(BUILD)/%: packaging/% $(BUILD)/describe
	{ sed '/@GENERATED@/,$$d' $< && $(BUILD)/describe $(FORMAT) && sed '1,/@GENERATED@/d' $<; } > $@

dist:
	@mkdir -p $(BUILD)
	git ls-files --error-unmatch -z Makefile . > $(BUILD)/dist-files
	tar --null --files-from=$(BUILD)/dist-files --transform='s,^,ptxrw-$(VERSION)/,S' --owner=0 --group=0 \
	    --mode=go=rX --mtime=@$$(git log -1 --format=%ct) -czf $(BUILD)/ptxrw-$(VERSION).tar.gz

deb: all $(DESCRIBED)
	@scripts/packages check deb
	rm -rf $(BUILD)/deb
	$(MAKE) install DESTDIR=$(BUILD)/deb PREFIX=/usr LIBDIR=/usr/lib/$$(dpkg-architecture -qDEB_HOST_MULTIARCH)
	packaging/build-deb $(BUILD)/deb $(VERSION) $(BUILD)
