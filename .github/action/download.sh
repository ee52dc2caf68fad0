#!/usr/bin/env bash
# Installs a released binary, if the action was given a version or is used at a release's tag.
set -euo pipefail

version=${VERSION:-}
if [[ -z $version && $ACTION_REF =~ ^v[0-9]+\.[0-9]+\.[0-9]+$ ]]; then version=$ACTION_REF; fi
if [[ -z $version ]]; then exit; fi

case $RUNNER_OS-$RUNNER_ARCH in
  Linux-X64) target=x86_64-unknown-linux-musl ;;
  Linux-ARM64) target=aarch64-unknown-linux-musl ;;
  macOS-X64) target=x86_64-apple-darwin ;;
  macOS-ARM64) target=aarch64-apple-darwin ;;
  Windows-X64) target=x86_64-pc-windows-msvc ;;
  *) exit ;;
esac

name=tfknot-$version-$target
mkdir -p "$RUNNER_TEMP/tfknot/bin"
cd "$RUNNER_TEMP/tfknot"
for file in "$name.tar.gz" SHA256SUMS; do
  curl --fail --silent --show-error --location --retry 3 --output "$file" \
    "$GITHUB_SERVER_URL/$ACTION_REPOSITORY/releases/download/$version/$file"
done
checksum=(sha256sum)
if [[ $RUNNER_OS == macOS ]]; then checksum=(shasum -a 256); fi
grep -F "  $name.tar.gz" SHA256SUMS | "${checksum[@]}" -c -
tar -xzf "$name.tar.gz"
mv "$name"/tfknot* bin
echo done=true >> "$GITHUB_OUTPUT"
