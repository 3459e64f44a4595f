#!/bin/sh
# deb.sh FOLDER makes a Debian package there of the binaries in build/bin, with their version.
set -eu
umask 022
out=$(realpath "$1")
cd "$(dirname "$0")/../.."

version=$(build/bin/agentco --version | cut -d ' ' -f 2)
# To Debian, 1.0.0~rc.1 comes before 1.0.0, and 1.0.0-rc.1 after it.
debian_version=$(echo "$version" | tr - '~')
architecture=$(dpkg --print-architecture)
maintainer="${DEBFULLNAME:-The Agentco authors} <${DEBEMAIL:-maintainers@agentco.example}>"

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
root=$work/debian/agentco
build/linux/tree.sh "$root/usr"
install -D -m 644 build/linux/lintian-overrides "$root/usr/share/lintian/overrides/agentco"
install -D -m 644 build/linux/apparmor-profile "$root/usr/share/agentco/apparmor-profile"
mkdir "$root/DEBIAN"
install -m 755 build/linux/postinst build/linux/postrm "$root/DEBIAN"

gzip -9n >"$root/usr/share/doc/agentco/changelog.gz" <<END
agentco ($debian_version) unstable; urgency=medium

  * Agentco $version.

 -- $maintainer  $(date -R -u -d "@${SOURCE_DATE_EPOCH:-$(date +%s)}")
END

# dpkg-shlibdeps works only in what looks like a source package.
cd "$work"
: >debian/control
libraries=$(dpkg-shlibdeps -O --warnings=0 "$root/usr/bin/agentco-desktop")

cd "$root"
find usr -type f -print0 | sort -z | xargs -0 md5sum >DEBIAN/md5sums
# The new git is only recommended: Ubuntu 22.04 has 2.34, with which all but worktrees works.
cat >DEBIAN/control <<END
Package: agentco
Version: $debian_version
Architecture: $architecture
Maintainer: $maintainer
Installed-Size: $(du -sk --apparent-size usr | cut -f 1)
Depends: bubblewrap (>= 0.6), git, ${libraries#shlibs:Depends=}
Recommends: git (>= 1:2.38), ca-certificates, xdg-utils
Suggests: bash-completion, gh, gnome-keyring
Section: devel
Priority: optional
Description: run a company of coding agents on your own computer
 Agentco gives the agent programs that you already use an org chart, tasks
 and budgets. When an agent or the app itself dies, no lock stays behind,
 no process goes on spending, and any agent can carry on from a handoff.
 .
 This package has the window and the command line. Giving each task a
 worktree of its own takes git 2.38 or later.
END

dpkg-deb --root-owner-group --build "$root" "$out/agentco_${version}_$architecture.deb" >/dev/null
