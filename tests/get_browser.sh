#!/bin/sh
# Makes sure that the tests can find Chromium, Node and npm, from the system's packages if need be.
set -eu

have() { command -v "$1" >/dev/null 2>&1; }

# tests/browser/chromium.py looks for the same names.
have_browser() {
    for name in "${HAYMAKER_TEST_CHROMIUM:-chromium}" chromium-browser google-chrome; do
        have "$name" && return
    done
    return 1
}

as_root() {
    if [ "$(id -u)" = 0 ]; then "$@"; else have sudo && sudo "$@"; fi
}

install_packages() {
    if have apt-get; then
        as_root apt-get -qq update || true
        # Another apt-get may be at work, and a browser with no font lays out nothing.
        as_root env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300 \
            install --no-install-recommends "$@" fonts-liberation >/dev/null
    elif have dnf; then
        as_root dnf -q -y install "$@"
    elif have pacman; then
        as_root pacman -S --needed --noconfirm "$@"
    else
        return 1
    fi
}

find_missing() {
    missing=
    have_browser || missing="$missing chromium"
    have node || missing="$missing nodejs"
    have npm || missing="$missing npm"
}

find_missing
if [ -n "$missing" ]; then
    echo "Installing from the system's packages:$missing"
    # shellcheck disable=SC2086
    install_packages $missing || true
    find_missing
fi
if [ -n "$missing" ]; then
    echo "The tests need these, which could not be installed:$missing" >&2
    echo "Install them, then try again. HAYMAKER_TEST_CHROMIUM can name Chrome's program." >&2
    exit 1
fi
if ! node -e 'process.exit(parseInt(process.versions.node) < 18 ? 1 : 0)'; then
    echo "The tests need Node 18 or later, and this is $(node --version)." >&2
    exit 1
fi
