#!/bin/sh
# Installs the system packages that the named groups need and that are missing.
#
#   base    what Agentco needs to run
#   window  what the desktop build needs to compile
#   package what "make package" needs
#   install what "make test-install" drives
#   test    what the tests drive
#   wine    what runs the Windows build
#   mingw   what compiles a git for it
set -eu

missing=
browser=${AGENTCO_TEST_BROWSER:-chromium-headless-shell}

# need PACKAGE PROBE... notes PACKAGE unless PROBE succeeds.
need() {
	package=$1
	shift
	"$@" >/dev/null 2>&1 || missing="$missing $package"
}

for group in "$@"; do
	case $group in
	base)
		need git command -v git
		# macOS brings its own sandbox.
		[ "$(uname -s)" != Linux ] || need bubblewrap command -v bwrap
		;;
	window)
		# macOS and Windows bring their own webview.
		[ "$(uname -s)" = Linux ] || continue
		need build-essential command -v g++
		need pkg-config command -v pkg-config
		need libgtk-3-dev pkg-config --exists gtk+-3.0
		need libwebkit2gtk-4.1-dev pkg-config --exists webkit2gtk-4.1
		;;
	package)
		need dpkg-dev command -v dpkg-shlibdeps
		need zip command -v zip
		;;
	install)
		need systemd test -x /lib/systemd/systemd
		need ruby command -v ruby
		need chromium-headless-shell command -v "$browser"
		need xvfb command -v Xvfb
		;;
	test)
		need chromium-headless-shell command -v "$browser"
		need xvfb command -v Xvfb
		need xdotool command -v xdotool
		need openbox command -v openbox
		need dbus-daemon command -v dbus-daemon
		need gnome-keyring command -v gnome-keyring-daemon
		need gh command -v gh
		need git-lfs command -v git-lfs
		need git-crypt command -v git-crypt
		need openssh-client command -v ssh-keygen
		need sqlite3 command -v sqlite3
		need bash-completion test -f /usr/share/bash-completion/bash_completion
		need procps command -v ps
		need curl command -v curl
		need caddy command -v caddy
		need openssl command -v openssl
		need zsh command -v zsh
		need fish command -v fish
		need tcsh command -v tcsh
		need python3-venv python3 -c 'import ensurepip'
		# Debian 12's package "cargo" is too old for today's index of crates.
		need cargo-web cargo --version
		;;
	wine)
		need wine command -v wine
		need wine64 test -x /usr/lib/wine/wine64
		need binutils command -v ld
		;;
	mingw)
		need gcc-mingw-w64-x86-64-win32 command -v x86_64-w64-mingw32-gcc
		need libz-mingw-w64-dev test -f /usr/x86_64-w64-mingw32/include/zlib.h
		need xz-utils command -v xz
		;;
	*)
		echo "Unknown group \"$group\". Use base, window, package, install, test, wine or mingw." >&2
		exit 2
		;;
	esac
done

[ -n "$missing" ] || exit 0

if ! command -v apt-get >/dev/null; then
	echo "Missing, by their Debian names:$missing" >&2
	echo "This system has no apt-get. Install their equivalents, then try again." >&2
	exit 1
fi

sudo=
if [ "$(id -u)" -ne 0 ]; then
	if ! command -v sudo >/dev/null; then
		echo "Packages are missing and there is no sudo. As root, run: apt-get install$missing" >&2
		exit 1
	fi
	sudo=sudo
fi

echo "Installing$missing"
$sudo apt-get update -qq
# shellcheck disable=SC2086 # one argument for each package
$sudo env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends \
	-o DPkg::Lock::Timeout=120 $missing >/dev/null

# Its package starts a web server on port 80. The tests start their own, on loopback.
case " $missing " in
*" caddy "*) [ ! -d /run/systemd/system ] || $sudo systemctl disable --now caddy ;;
esac
