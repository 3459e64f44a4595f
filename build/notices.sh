#!/bin/sh
# Prints the licences of what the binaries contain: Go, its modules on every system, and the page's packages.
set -eu
cd "$(dirname "$0")/.."

# notice NAME FOLDER
notice() {
	printf '\n======== %s\n\n' "$1"
	find "$2/" -maxdepth 1 -type f \( -iname 'licen[cs]e*' -o -iname 'copying*' -o -iname 'notice*' \) -exec cat {} +
}

modules=$(for system in linux darwin windows; do
	GOOS=$system CGO_ENABLED=1 go list -deps -tags desktop,production,webkit2_41 \
		-f '{{with .Module}}{{if not .Main}}{{.Path}} {{.Dir}}{{end}}{{end}}' . || exit
done)
packages=$(cd frontend && npm ls --omit=dev --all --parseable)

echo "Agentco contains the software below, under the licence that follows each name."
notice Go "$(go env GOROOT)"
printf '%s\n' "$modules" | sort -u | while read -r name folder; do
	notice "$name" "$folder"
done
notice "the price table, from pi-ai and models.dev" build/prices
notice tailwindcss frontend/node_modules/tailwindcss
printf '%s\n' "$packages" | grep /node_modules/ | grep -v /@types/ | sort -u | while read -r folder; do
	notice "${folder##*/node_modules/}" "$folder"
done
