#!/bin/sh
# Runs a Windows program under Wine, with the prefix and the tools that install.sh has made. It serves as go test's -exec.
set -eu

wine="${AGENTCO_TEST_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/agentco}/wine"

# Wine's drive Z: is the root folder. Mono and Gecko would be downloaded, and a crash would wait for a debugger.
exec env -i PATH="$PATH" HOME="$wine" LC_ALL=C.UTF-8 WINEPREFIX="$wine/prefix" WINEDEBUG=-all \
	WINEDLLOVERRIDES='mscoree,mshtml,winemenubuilder.exe,winedbg.exe=' WINEPATH="Z:$wine/git;Z:$wine/node" \
	AGENTCO_TEST_BINARY="Z:${AGENTCO_TEST_BINARY:-}" AGENTCO_TEST_GEMINI="Z:$wine/gemini/gemini.cmd" wine "$@"
