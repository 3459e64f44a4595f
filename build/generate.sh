#!/bin/sh
# Writes the generated files. With --check it changes nothing, and fails if one is out of date.
set -eu
cd "$(dirname "$0")/.."

fresh=$(mktemp -d)
trap 'rm -rf "$fresh"' EXIT
mode=${1:-}

# place NEW COMMITTED
place() {
	if [ "$mode" != --check ]; then
		rm -rf "$2"
		cp -R "$1" "$2"
	elif ! diff -rq "$1" "$2"; then
		echo "$2 is out of date. Run \"make generate\" and commit the result." >&2
		exit 1
	fi
}

export CGO_ENABLED=0
for package in $(grep -rlx --include='*.go' '//agentco:enum' app connectors db | xargs -n1 dirname | sort -u); do
	go run -trimpath ./build/enums "$package" >"$fresh/enums.gen.go"
	place "$fresh/enums.gen.go" "$package/enums.gen.go"
done

go run -trimpath ./build/schema >"$fresh/schema.sql"
place "$fresh/schema.sql" db/schema.sql

go run -trimpath ./app/api/openapi >"$fresh/openapi.json"
place "$fresh/openapi.json" docs/openapi.json

for page in docs/commands.md docs/mcp.md; do
	go run -trimpath ./build/manual "$page" >"$fresh/page.md"
	place "$fresh/page.md" "$page"
done

cd frontend
npx openapi-typescript ../docs/openapi.json --default-non-nullable=false --output "$fresh/schema.gen.ts" >/dev/null
place "$fresh/schema.gen.ts" src/api/schema.gen.ts

NODE_ENV=production npx vite build --outDir "$fresh/dist" --emptyOutDir --logLevel warn
place "$fresh/dist" dist
