#!/bin/sh
# Leaves in build/dist all of a release that Debian or Ubuntu can build.
set -eu
umask 022
cd "$(dirname "$0")/.."

version=$(build/version.sh)
build/install-packages.sh package
dist=$PWD/build/dist
work=$(mktemp -d)
# Go links a resource only from the main package's own folder.
trap 'rm -rf "$work" rsrc_windows_amd64.syso' EXIT
trap 'exit 130' INT TERM
rm -rf "$dist"
mkdir "$dist"

stamp="-s -w -X github.com/agentco/agentco/app/version.stamped=$version"

# begin SYSTEM ARCHITECTURE [SUFFIX] makes the folder of an archive, with the command line in it.
begin() {
	name=agentco_${version}_$1_$2${3:-}
	mkdir "$work/$name"
	cp LICENSE "$notices" "$work/$name"
	GOOS=$1 GOARCH=$2 CGO_ENABLED=0 go build -trimpath -ldflags "$stamp" -o "$work/$name/" .
}

tarball() { tar -C "$work" --sort=name --owner=0 --group=0 --numeric-owner -czf "$dist/$name.tar.gz" "$name"; }

"${MAKE:-make}" --no-print-directory build STAMP="$version"
build/linux/deb.sh "$dist"
name=agentco_${version}_linux_$(go env GOARCH)
build/linux/tree.sh "$work/$name"
notices=$work/$name/share/doc/agentco/NOTICES
tarball

for architecture in arm64 amd64; do
	begin darwin $architecture
	tarball
	begin linux $architecture _cli
	tarball
done

# Wails takes the window's icon from resource 3.
go run github.com/tc-hib/go-winres@v0.3.3 make --in build/windows/winres.json --arch amd64 \
	--product-version "$version" --file-version "$version"
begin windows amd64
GOOS=windows GOARCH=amd64 CGO_ENABLED=0 go build -trimpath -ldflags "$stamp -H windowsgui" -tags desktop,production,webkit2_41 \
	-o "$work/$name/agentco-desktop.exe" .
(cd "$work" && zip -qrX "$dist/$name.zip" "$name")

homepage=${HOMEPAGE:-https://$(go list -m)}
CGO_ENABLED=0 go run -trimpath ./build/manifests -folder "$dist" -version "$version" \
	-homepage "$homepage" -downloads "${DOWNLOAD_URL:-$homepage/releases/download/v$version}"

cd "$dist"
sha256sum agentco_* >SHA256SUMS
ls -lh "$dist"
