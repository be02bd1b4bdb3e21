#!/usr/bin/env bash
# Installs those of the given Debian packages that are missing.
set -euo pipefail

if ! command -v dpkg-query >/dev/null; then
  echo "This system has no apt. If the build fails, install its equivalents of: $*" >&2
  exit 0
fi

missing=()
for package in "$@"; do
  if [[ $(dpkg-query --show --showformat='${db:Status-Status}' "$package" 2>/dev/null) != installed ]]; then
    missing+=("$package")
  fi
done
((${#missing[@]})) || exit 0

as_root=()
((EUID == 0)) || as_root=(sudo)
apt=("${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=120)

echo "Installing ${missing[*]}"
# One unreachable source fails the update, yet the others may well have the packages.
"${apt[@]}" update || true
if ! "${apt[@]}" install --yes --no-install-recommends "${missing[@]}" >/dev/null; then
  echo "Could not install the packages. Run this as root, then try again: apt-get install ${missing[*]}" >&2
  exit 1
fi
