#!/bin/sh
# Runs a command in a network namespace that has only loopback.
set -eu
as_root=--map-root-user
[ "$(id -u)" != 0 ] || as_root=
exec unshare --net $as_root sh -c 'PATH="$PATH:/usr/sbin:/sbin" ip link set lo up && exec "$@"' offline "$@"
