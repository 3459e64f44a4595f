#!/bin/sh
# Serves the page with hot reload, against a throwaway app with the demo company in it.
# Ctrl-C ends both and removes the app's data. It needs build/bin/agentco and frontend/node_modules.
set -eu
cd "$(dirname "$0")/.."

port=${AGENTCO_DEV_PORT:-5173}
page=http://127.0.0.1:$port
binary=$PWD/build/bin/agentco
root=$(mktemp -d "${TMPDIR:-/tmp}/agentco-dev-XXXXXX")
app_pid=
vite_pid=

# Replaces the calling shell with agentco, so call it in a subshell. The app gets none of the
# person's settings or keys, and its PATH has no agent CLI.
exec_agentco() {
	exec env -i PATH="$root/bin" HOME="$root/home" AGENTCO_HOME="$root/data" AGENTCO_KEYCHAIN=off "$binary" "$@"
}

end_process() {
	kill "$1" 2>/dev/null || true
	wait "$1" 2>/dev/null || true
}

clean_up() {
	trap '' INT TERM HUP
	[ -z "$vite_pid" ] || end_process "$vite_pid"
	if [ -n "$app_pid" ]; then
		# Workers outlive their app, and Ctrl-C may have closed it already. So it is always
		# closed first, and stop-all starts another one that takes the workers over and ends them.
		end_process "$app_pid"
		(exec_agentco stop-all) >"$root/stop.log" 2>&1 || cat "$root/stop.log" >&2
		(exec_agentco shutdown) >/dev/null || true
	fi
	rm -rf "$root"
}
trap clean_up EXIT
trap 'exit 0' INT TERM HUP

# wait_for NAME PID COMMAND... repeats the command until it succeeds, and fails if the process ends first.
wait_for() {
	name=$1 pid=$2
	shift 2
	until "$@" 2>/dev/null; do
		if ! kill -0 "$pid" 2>/dev/null; then
			echo "$name did not start." >&2
			exit 1
		fi
		sleep 0.2
	done
}

# post PATH [FIELD] calls the API as its owner and prints a field of the answer.
# Node reads the token from the file, which keeps it out of the list of processes.
post() {
	node --input-type=module - "$root/data/server.json" "$@" <<-'EOF'
		import { readFileSync } from "node:fs";
		const [file, path, field] = process.argv.slice(2);
		const { url, token } = JSON.parse(readFileSync(file, "utf8"));
		const response = await fetch(`${url}/api/v1${path}`, { method: "POST", headers: { Authorization: `Bearer ${token}` } });
		if (!response.ok) throw new Error(`POST ${path}: ${await response.text()}`);
		if (field) console.log((await response.json())[field]);
	EOF
}

mkdir "$root/bin" "$root/home"
for tool in sh git; do
	ln -s "$(command -v "$tool")" "$root/bin/$tool"
done

(exec_agentco serve --addr 127.0.0.1:0) &
app_pid=$!
wait_for "The app" "$app_pid" test -s "$root/data/server.json"
post /demo
link=$(post /browser-links url)

(cd frontend && AGENTCO_DEV_APP=${link%%/#*} exec node_modules/.bin/vite --port "$port" --strictPort) >"$root/vite.log" &
vite_pid=$!
wait_for Vite "$vite_pid" grep -q "ready in" "$root/vite.log"

cat <<EOF

Open $page/#${link#*#}

The link works once, within ten minutes. After that, the same browser gets in at $page.
Commands reach this app with AGENTCO_HOME=$root/data. Ctrl-C ends it and removes its data.
EOF
wait "$vite_pid"
