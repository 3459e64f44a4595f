#!/bin/sh
# Makes the Wine prefix in which the Windows build is tested, in a cache outside the checkout.
# With "all" it adds Windows builds of git, Node and Gemini CLI.
set -eu

here=$(cd "$(dirname "$0")" && pwd)
wine="${AGENTCO_TEST_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/agentco}/wine"

# Each part writes the file that marks it last, so one that was cut short is made again.

make_prefix() {
	"$here/run.sh" winecfg -v win10
	# Go's runtime needs a function that Wine 8 has only under its older name.
	printf 'LIBRARY bcryptprimitives\nEXPORTS\nProcessPrng = advapi32.SystemFunction036\n' >random.def
	ld -m i386pep --shared -e 0 -o random.dll random.def
	cp random.dll "$wine/prefix/drive_c/windows/system32/bcryptprimitives.dll"
	touch "$wine/prefix/made"
}

# No registry has Git for Windows, so this compiles the Windows port in Debian's source of git.
make_git() {
	mkdir -p lists/partial "$wine/git"
	# The source comes from where this computer gets its packages.
	apt-get indextargets --no-release-info --format 'deb-src [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $(REPO_URI) $(RELEASE) $(COMPONENT)' \
		'Created-By: Packages' 'Component: main' | grep -m 1 " $(. /etc/os-release && echo "$VERSION_CODENAME") main$" >sources.list
	set -- -o "Dir::Etc::SourceList=$PWD/sources.list" -o Dir::Etc::SourceParts=- -o "Dir::State::Lists=$PWD/lists" -o "Dir::Cache=$PWD"
	apt-get "$@" update
	apt-get "$@" source --download-only git
	mkdir source
	tar -xf git_*.orig.tar.xz -C source --strip-components 1
	make -C source -j"$(nproc)" -f "$here/git.mk" git.exe
	for name in git-upload-pack git-receive-pack git; do
		cp source/git.exe "$wine/git/$name.exe"
	done
}

make_node() {
	if ! command -v micromamba; then
		echo "Node for Windows comes from conda-forge. Install micromamba, then try again."
		exit 1
	fi
	CONDA_OVERRIDE_WIN=10 micromamba create -y -p "$PWD/node" --platform win-64 --override-channels -c conda-forge nodejs=20
	rm -rf "$wine/node"
	mv node "$wine/node"
}

make_gemini() {
	npm install --prefix "$wine/gemini" --os win32 --cpu x64 --ignore-scripts --no-audit --no-fund "$gemini"
	# npm writes a shim only on Windows.
	node -e 'require(process.argv[1])(process.argv[2], process.argv[3])' "$wine/node/node_modules/npm/node_modules/cmd-shim" \
		"$wine/gemini/node_modules/@google/gemini-cli/bundle/gemini.js" "$wine/gemini/gemini"
	touch "$wine/gemini/${gemini##*@}"
}

# provide PART FILE makes a part in an empty folder, unless its file is there. Its output shows only if it fails.
provide() {
	[ ! -e "$wine/$2" ] || return 0
	echo "Installing the $1 for the Windows tests into $wine"
	mkdir -p "$wine"
	work=$(mktemp -d "$wine/work.XXXXXX")
	trap 'cat "$work/log" >&2; rm -rf "$work"' EXIT
	(cd "$work" && "make_$1") </dev/null >"$work/log" 2>&1
	trap - EXIT
	rm -rf "$work"
}

"$here/../install-packages.sh" wine
provide prefix prefix/made
[ "${1:-}" = all ] || exit 0

gemini=$(sed -n 's/^gemini=//p' "$here/../install-agent-clis.sh")
"$here/../install-packages.sh" mingw
provide node node/node.exe
provide gemini "gemini/${gemini##*@}"
provide git git/git.exe
