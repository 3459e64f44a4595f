#!/bin/sh
# Installs the agent CLIs that the tests drive, each at a pinned version, into a
# cache outside the checkout. With --print NAME it prints the path of one.
set -eu

pins='claude=@anthropic-ai/claude-code@2.1.358
codex=@openai/codex@0.177.3
gemini=@google/gemini-cli@0.72.0
opencode=opencode-ai@1.19.5'

cache="${AGENTCO_TEST_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/agentco}/agent-clis"

for pin in $pins; do
	name=${pin%%=*}
	package=${pin#*=}
	folder="$cache/$name-${package##*@}"
	program="node_modules/.bin/$name"
	if [ "${1:-}" = --print ]; then
		[ "$name" != "$2" ] || echo "$folder/$program"
		continue
	fi
	[ ! -x "$folder/$program" ] || continue

	echo "Installing $package into $folder"
	mkdir -p "$cache"
	# The folder gets its name last, so an install that was cut short is not taken for a whole one.
	partial=$(mktemp -d "$folder.XXXXXX")
	trap 'rm -rf "$partial"' EXIT
	npm install --prefix "$partial" --no-audit --no-fund --no-update-notifier --loglevel=error "$package"
	if [ ! -x "$partial/$program" ]; then
		echo "$package did not install a program named $name" >&2
		exit 1
	fi
	chmod 755 "$partial"
	if [ -x "$folder/$program" ]; then
		rm -rf "$partial"
	else
		rm -rf "$folder"
		mv "$partial" "$folder"
	fi
done
