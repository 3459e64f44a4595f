#!/bin/sh
# Opens the window where one can be built and shown, and the page in a browser elsewhere.
set -eu
cd "$(dirname "$0")/.."

in_browser() {
	echo "$1, so Agentco runs without its window. Use its page in a browser." >&2
	exec build/bin/agentco open
}

build/install-packages.sh base || echo "Without git, a handoff cannot list changed files. Without bubblewrap, there is no sandbox." >&2

if [ "$(uname -s)" = Linux ] && [ -z "${DISPLAY:-}${WAYLAND_DISPLAY:-}" ]; then
	in_browser "There is no display"
fi
build/install-packages.sh window || in_browser "WebKitGTK is not installed"

"${MAKE:-make}" --no-print-directory desktop
exec build/bin/agentco-desktop
