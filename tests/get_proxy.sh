#!/bin/sh
# Makes sure that the tests of deploy/ can find Caddy and the linters, on PATH or in .tools/bin.
# Packages are unpacked and not installed: that needs no root and starts no service.
set -eu

tools="$(cd "$(dirname "$0")/.." && pwd)/.tools"
PATH="$tools/bin:$PATH"

have() { command -v "$1" >/dev/null 2>&1; }

# Writes .tools/bin/$1, which runs $2 with the variables in $3, and tries it with the argument $4.
wrap() {
    mkdir -p "$tools/bin"
    printf '#!/bin/sh\n%s exec "%s" "$@"\n' "$3" "$2" >"$tools/bin/$1"
    chmod +x "$tools/bin/$1"
    "$tools/bin/$1" "$4" >/dev/null || { rm "$tools/bin/$1"; return 1; }
}

from_debian() {
    have apt-get && have dpkg || return 1
    program=$1 package=$2 trial=$3 apt="$tools/apt-deploy" root="$tools/debian-$2"
    set -- -qq -o "Dir::State::Lists=$apt/lists" -o "Dir::Cache=$apt/cache" \
        -o Debug::NoLocking=1 -o "APT::Sandbox::User=$(id -un)"
    if [ ! -d "$apt" ]; then
        mkdir -p "$apt/lists/partial" "$apt/cache/archives/partial"
        apt-get "$@" update || true
    fi
    missing=$(apt-get "$@" --simulate --no-install-recommends install "$package" |
        awk '$1 == "Inst" { print $2 }')
    # shellcheck disable=SC2086
    (cd "$apt" && apt-get "$@" download ${missing:-$package}) || return 1
    mkdir -p "$root"
    for file in "$apt"/*.deb; do dpkg -x "$file" "$root" && rm "$file" || return 1; done
    libraries=$(find "$root" -name '*.so*' -path '*-linux-*' -exec dirname {} + | sort -u | paste -sd: -)
    wrap "$program" "$root/usr/bin/$program" \
        "LD_LIBRARY_PATH=\"$libraries\" PYTHONPATH=\"$root/usr/lib/python3/dist-packages\"" "$trial"
}

from_conda() {
    for conda in micromamba mamba conda; do
        have "$conda" || continue
        "$conda" create -y -q -p "$tools/conda-$2" --override-channels -c conda-forge "$2" ||
            continue
        wrap "$1" "$(find "$tools/conda-$2" -name "$1" -type f | head -n 1)" "" "$3" && return
    done
    return 1
}

# The program, its package, and an argument that only prints its version.
need() {
    have "$1" && return
    echo "Fetching $1 into $tools"
    from_debian "$@" || from_conda "$@" || {
        echo "The tests need $1, and neither apt-get nor conda could fetch it. Install $2." >&2
        exit 1
    }
}

trap 'rm -rf "$tools/apt-deploy"' EXIT
need caddy caddy version
docker compose version >/dev/null 2>&1 || need docker-compose docker-compose --version
if [ "$(uname)" = Linux ]; then need systemd-analyze systemd --version; fi
