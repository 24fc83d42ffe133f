#!/bin/sh
# Puts promtool in $1/bin. conda-forge has none, so it is unpacked from apt, which needs no root.
set -eu
bin=$(cd "$1/bin" && pwd)
if command -v promtool > /dev/null; then
    ln -sf "$(command -v promtool)" "$bin/promtool"
    exit
fi
command -v apt-get > /dev/null || { echo "Put Prometheus's promtool on the PATH." >&2; exit 1; }

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
mkdir -p lists/partial
apt() {
    apt-get -qq -o Dir::State::Lists="$work/lists" -o Dir::Cache="$work" \
        -o APT::Sandbox::User="$(id -un)" "$@"
}
apt update
# Newer releases have a package of its own for it.
apt download promtool 2> /dev/null || apt download prometheus
dpkg-deb --extract ./*.deb unpacked
mv unpacked/usr/bin/promtool "$bin/promtool"
