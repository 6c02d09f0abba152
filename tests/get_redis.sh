#!/bin/sh
# Makes sure that the tests can find a redis-server of version 7 or later, on PATH or in .tools/bin.
set -eu

tools="$(cd "$(dirname "$0")/.." && pwd)/.tools"
local_redis="$tools/bin/redis-server"

have() { command -v "$1" >/dev/null 2>&1; }

usable() { "$1" --version 2>/dev/null | grep -Eq ' v=([7-9]|[1-9][0-9])\.'; }

found() { usable "$local_redis" || usable redis-server; }

# Writes .tools/bin/redis-server, which runs $1 with the libraries in $2.
wrap() {
    mkdir -p "$tools/bin"
    rm -f "$local_redis"
    printf '#!/bin/sh\nLD_LIBRARY_PATH="%s" exec "%s" "$@"\n' "$2" "$1" >"$local_redis"
    chmod +x "$local_redis"
    usable "$local_redis" || { rm "$local_redis"; return 1; }
}

# Unpacks the packages rather than installing them: that needs no root and starts no service.
from_debian() {
    have apt-get && have dpkg || return 1
    apt="$tools/apt"
    mkdir -p "$apt/lists/partial" "$apt/cache/archives/partial" "$tools/debian"
    set -- -qq -o "Dir::State::Lists=$apt/lists" -o "Dir::Cache=$apt/cache" \
        -o Debug::NoLocking=1 -o "APT::Sandbox::User=$(id -un)"
    apt-get "$@" update || true
    # The server's binary is in redis-tools, and acts on the name by which it is called.
    missing=$(apt-get "$@" --simulate --no-install-recommends install redis-tools |
        awk '$1 == "Inst" && $2 != "redis-tools" { print $2 }')
    # shellcheck disable=SC2086
    (cd "$apt" && apt-get "$@" download redis-tools $missing) || return 1
    for package in "$apt"/*.deb; do dpkg -x "$package" "$tools/debian" || return 1; done
    rm -rf "$apt"
    ln -sf redis-check-rdb "$tools/debian/usr/bin/redis-server"
    libraries=$(find "$tools/debian" -type d -path '*/lib/*-linux-*' -prune | paste -sd: -)
    wrap "$tools/debian/usr/bin/redis-server" "$libraries"
}

from_conda() {
    for conda in micromamba mamba conda; do
        have "$conda" || continue
        "$conda" create -y -q -p "$tools/conda" --override-channels -c conda-forge \
            'redis-server>=7' && wrap "$tools/conda/bin/redis-server" "" && return
    done
    return 1
}

if [ -n "${HAYMAKER_TEST_REDIS:-}" ] || found; then exit 0; fi
echo "Fetching redis-server into $tools"
if from_debian || from_conda; then exit 0; fi
cat >&2 <<'END'
The tests need redis-server 7.0 or later, and neither apt-get nor conda could fetch it.
Install it, then try again:
  Debian 12+, Ubuntu 24.04+:  sudo apt-get install redis-server
  macOS:                      brew install redis
  conda:                      conda install -c conda-forge redis-server
To use Valkey instead, set HAYMAKER_TEST_REDIS=valkey-server.
END
exit 1
