# Cross-compiles git.exe, in the folder of git's source. It has no HTTP, and no sh for hooks.

override uname_S := MINGW
override uname_R := 3.0
override MSYSTEM := MINGW64
override CC := x86_64-w64-mingw32-gcc
override AR := x86_64-w64-mingw32-ar
override RC := x86_64-w64-mingw32-windres -O coff
override CFLAGS := -O0 -w
override LDFLAGS := -s -static
override NEEDS_LIBICONV :=
override USE_LIBPCRE :=
override HAVE_LIBCHARSET_H :=
NO_OPENSSL := yes
NO_CURL := yes
NO_EXPAT := yes
NO_GETTEXT := yes
NO_ICONV := yes

include Makefile

# Most of the time would go to reading Windows' headers again for each file.
PRECOMPILED := $(filter-out compat/% sha1dc/%,$(LIB_OBJS)) $(BUILTIN_OBJS)
$(PRECOMPILED): private ALL_CFLAGS += -include git-compat-util.h
$(PRECOMPILED): | git-compat-util.h.gch
git-compat-util.h.gch:
	$(CC) -o $@ $(ALL_CFLAGS) git-compat-util.h

# The source spells these headers as only Windows would find them.
MISSPELT := Psapi.h NTSecAPI.h tlHelp32.h
wrapper.o compat/win32/trace2_win32_process_info.o: | $(MISSPELT)
$(MISSPELT):
	echo '#include <$@>' | tr A-Z a-z > $@
