# Shared by the other scripts: each function installs one thing, and only if it is missing.
# shellcheck shell=bash

ROOT=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
VENV=$ROOT/.venv
BIN=$VENV/bin

say() { echo "$*" >&2; }
fail() { say "$*"; exit 1; }
have() { command -v "$1" >/dev/null; }

find_python() {
    local python
    for python in ${PYTHON:-} python3 python3.14 python3.13 python3.12 python3.11 python; do
        if "$python" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then
            echo "$python"
            return
        fi
    done
    fail "Python 3.11 or later is needed. Install it, or name it in PYTHON."
}

as_root() {
    if [ "$(id -u)" = 0 ]; then
        "$@"
    elif have sudo && { sudo -n true 2>/dev/null || { [ -t 0 ] && sudo -v; }; }; then
        sudo "$@"
    else
        return 1
    fi
}

apt_install() {
    have apt-get && as_root true || return 1
    # One broken source need not stop the rest.
    [ -n "${system_lists_fresh:-}" ] || as_root apt-get update -qq || true
    system_lists_fresh=yes
    as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@" >&2
}

ensure_venv() {
    "$BIN/python" -c 'import pip' 2>/dev/null && return
    local python
    python=$(find_python)
    say "Making $VENV"
    "$python" -m venv "$VENV" >/dev/null 2>&1 && return
    # Debian ships the part of venv that installs pip separately.
    { apt_install python3-venv && "$python" -m venv "$VENV"; } && return
    { "$python" -m venv --without-pip "$VENV" && "$python" -m pip --python "$BIN/python" install -q pip; } ||
        fail "Could not make $VENV. Install Python's venv module (python3-venv on Debian and Ubuntu)."
}

# ensure_packages base|dev
ensure_packages() {
    ensure_venv
    local pins=$ROOT/requirements/$1.txt stamp=$VENV/$1.installed wanted
    # The paths count too: a moved checkout leaves the old ones in .venv.
    wanted=$({ echo "$ROOT"; "$BIN/python" -V; cat "$pins" "$ROOT/pyproject.toml"; } | cksum)
    [ "$(cat "$stamp" 2>/dev/null)" = "$wanted" ] && return
    say "Installing the Python packages in requirements/$1.txt"
    # uv saves most of a minute on the test tools. It does not read pip's settings, so pip remains the fallback.
    if [ "$1" = base ] || ! (ensure_uv && install_with "$pins" uv pip install -q --python "$BIN/python"); then
        install_with "$pins" "$BIN/python" -m pip install -q --disable-pip-version-check
    fi
    echo "$wanted" >"$stamp"
}

# install_with PINS COMMAND...
install_with() { "${@:2}" -r "$1" && "${@:2}" --no-deps -e "$ROOT"; }

ensure_uv() {
    have uv && return
    ensure_venv
    [ -x "$BIN/uv" ] || "$BIN/python" -m pip install -q --disable-pip-version-check uv
    PATH=$BIN:$PATH
}

have_postgres() { "$BIN/python" "$ROOT/casino/ops/programs.py"; }

postgres_prefix() {
    "$BIN/python" -c 'import runpy, sys; print(runpy.run_path(sys.argv[1])["own_prefix"]())' "$ROOT/casino/ops/programs.py"
}

# conda_install PREFIX PACKAGE
conda_install() {
    local conda
    conda=$(command -v micromamba || command -v mamba || command -v conda) || return 1
    "$conda" create --yes --quiet --prefix "$1" --override-channels --channel conda-forge "$2" >&2
}

# rattler_install PREFIX PACKAGE
rattler_install() {
    "$BIN/python" -m pip install -q --disable-pip-version-check --upgrade --target "$VENV/rattler" 'py-rattler==0.30.*' >&2 &&
        PYTHONPATH=$VENV/rattler "$BIN/python" -c '
import asyncio, sys
from rattler import VirtualPackage, install, solve

async def main(prefix, package):
    records = await solve(["conda-forge"], [package], virtual_packages=VirtualPackage.detect())
    await install(records, prefix, show_progress=False)

asyncio.run(main(*sys.argv[1:]))' "$@"
}

# apt_unpack PREFIX PROGRAMS COMMAND...
# Without root, apt can still fetch and verify packages, and they run from wherever they are unpacked.
# COMMAND prints their names, given apt's options. PROGRAMS is a pattern for what PREFIX/bin will offer.
apt_unpack() {
    have apt-get || return 1
    local prefix=$1 programs=$2 packages package program libraries
    mkdir -p "$prefix/bin" "$prefix/apt/archives/partial" "$VENV/apt/lists/partial" || return 1
    # Fetching and indexing the lists takes longer than most packages do, so one script does it once.
    local own=(-o "Dir::State::Lists=$VENV/apt/lists" -o "Dir::Cache::pkgcache=$VENV/apt/index.bin"
        -o "Dir::Cache=$prefix/apt" -o Debug::NoLocking=1)
    [ -n "${own_lists_fresh:-}" ] || apt-get "${own[@]}" update -qq 2>/dev/null || true
    own_lists_fresh=yes
    packages=$("${@:3}" "${own[@]}") || return 1
    # shellcheck disable=SC2086
    apt-get "${own[@]}" install -y -qq --download-only --reinstall --no-install-recommends $packages >&2 || return 1
    for package in "$prefix"/apt/archives/*.deb; do
        dpkg-deb --extract "$package" "$prefix" || return 1
    done
    rm -rf "$prefix/apt"
    libraries=$(printf '%s:' "$prefix"/{usr/,}lib/*-linux-* "$prefix"/usr/lib/*-linux-*/{blas,lapack,pulseaudio})
    for program in "$prefix"/$programs; do
        printf '#!/bin/bash\nLD_LIBRARY_PATH=%q exec %q "$@"\n' "${program%/*}:${libraries%:}" "$program" \
            >"$prefix/bin/${program##*/}"
    done
    chmod +x "$prefix"/bin/*
}

postgres_packages() {
    local server
    server=$(apt-cache "$@" depends postgresql | grep -om1 'postgresql-[0-9][0-9]*') || return 1
    echo "$server" "${server/-/-client-}"
}

ensure_postgres() {
    have_postgres && return
    [ -z "${CASINO_POSTGRES_BIN:-}" ] || fail "CASINO_POSTGRES_BIN holds no PostgreSQL 14 or later."
    say "Installing PostgreSQL"
    { apt_install postgresql && have_postgres; } && return
    { have brew && brew install postgresql@17 && have_postgres; } && return
    { conda_install "$(postgres_prefix)" 'postgresql>=14' && have_postgres; } && return
    { apt_unpack "$(postgres_prefix)" 'usr/lib/postgresql/*/bin/*' postgres_packages && have_postgres; } && return
    fail "Could not install PostgreSQL with apt-get, Homebrew or conda. Install version 14 or later yourself."
}

# own_program PROGRAM NAME ARGUMENT...
# Runs a program that only the tests need, from .venv/NAME or else from PATH, to learn whether it is there.
own_program() { PATH=$VENV/$2/bin:$PATH:/usr/sbin "$1" "${@:3}" >/dev/null 2>&1; }

# ensure_server NAME PROGRAM CONDA_PACKAGE
# It goes into .venv, since installing Debian's package would start a system service.
ensure_server() {
    local name=$1 prefix=$VENV/$1
    "have_$name" && return
    say "Installing $name"
    rm -rf "$prefix"
    { apt_unpack "$prefix" "$2" "${name}_packages" && "have_$name"; } && return
    rm -rf "$prefix"
    { conda_install "$prefix" "$3" && "have_$name"; } && return
    { have brew && brew install "$name" && "have_$name"; } && return
    fail "Could not install $name with apt-get, conda or Homebrew. Put ${2##*/} on PATH yourself."
}

have_redis() { own_program redis-server redis --version; }
redis_packages() { echo redis-server redis-tools; }
ensure_redis() { ensure_server redis usr/bin/redis-server redis-server; }

have_nginx() { own_program nginx nginx -v; }
nginx_packages() { echo nginx; }
ensure_nginx() { ensure_server nginx usr/sbin/nginx nginx; }

have_pgbouncer() { own_program pgbouncer pgbouncer --version; }
pgbouncer_packages() { echo pgbouncer; }
ensure_pgbouncer() { ensure_server pgbouncer usr/sbin/pgbouncer pgbouncer; }

have_hledger() { own_program hledger hledger --version; }
hledger_packages() { echo hledger; }
ensure_hledger() { ensure_server hledger usr/bin/hledger hledger; }

have_mediamtx() { own_program mediamtx mediamtx --version; }

# Debian has no MediaMTX, so it comes from conda-forge. Where there is no conda, conda's own Python library fetches it.
ensure_mediamtx() {
    local prefix=$VENV/mediamtx package=mediamtx=1.17
    have_mediamtx && return
    say "Installing MediaMTX"
    rm -rf "$prefix"
    { conda_install "$prefix" "$package" && have_mediamtx; } && return
    rm -rf "$prefix"
    { rattler_install "$prefix" "$package" && have_mediamtx; } && return
    { have brew && brew install mediamtx && have_mediamtx; } && return
    fail "Could not install MediaMTX from conda-forge or with Homebrew. Put mediamtx on PATH yourself."
}

have_firefox() {
    own_program firefox-esr firefox --version || own_program firefox firefox --version
}
firefox_packages() { echo firefox-esr; }

ensure_firefox() {
    have_firefox && return
    say "Installing Firefox"
    rm -rf "$VENV/firefox"
    { apt_unpack "$VENV/firefox" usr/lib/firefox-esr/firefox-esr firefox_packages && have_firefox; } && return
    rm -rf "$VENV/firefox"
    # Ubuntu has no firefox-esr.
    { conda_install "$VENV/firefox" firefox && have_firefox; } && return
    { have brew && brew install --cask firefox && have_firefox; } && return
    fail "Could not install Firefox with apt-get, conda or Homebrew. Put firefox on PATH yourself."
}

# An installed LibreOffice may lack Calc, so this has it make a workbook.
have_libreoffice() {
    local folder status=0
    folder=$(mktemp -d)
    echo 1 >"$folder/one.csv"
    own_program soffice libreoffice "-env:UserInstallation=file://$folder" --headless \
        --convert-to xlsx --outdir "$folder" "$folder/one.csv" && [ -f "$folder/one.xlsx" ] || status=1
    rm -rf "$folder"
    return $status
}
libreoffice_packages() { echo libreoffice-calc libreoffice-core libreoffice-common ure uno-libs-private; }

unpack_libreoffice() {
    apt_unpack "$1" usr/lib/libreoffice/program/soffice libreoffice_packages || return 1
    # Debian's build names its own folders by their absolute paths.
    sed -i -e 's|file:///usr/lib/libreoffice|${ORIGIN}/..|' \
        -e 's|file:///etc/libreoffice/registry|${ORIGIN}/../share/.registry|g' \
        -e 's|file:///etc/|${ORIGIN}/../../../../etc/|' "$1"/usr/lib/libreoffice/program/{fundamentalrc,sofficerc}
}

ensure_libreoffice() {
    have_libreoffice && return
    say "Installing LibreOffice Calc"
    rm -rf "$VENV/libreoffice"
    { unpack_libreoffice "$VENV/libreoffice" && have_libreoffice; } && return
    rm -rf "$VENV/libreoffice"
    { apt_install libreoffice-calc && have_libreoffice; } && return
    { have brew && brew install --cask libreoffice && have_libreoffice; } && return
    fail "Could not install LibreOffice Calc with apt-get or Homebrew. Put soffice on PATH yourself."
}

# Without one, Chinese pages are drawn with boxes, and their layout tests would prove nothing.
have_chinese_font() { ! have fc-list || [ -n "$(fc-list :lang=zh)" ]; }
font_packages() { echo fonts-noto-cjk; }

ensure_chinese_font() {
    have_chinese_font && return
    say "Installing a Chinese font"
    { apt_install fonts-noto-cjk && have_chinese_font; } && return
    local fonts=${XDG_DATA_HOME:-$HOME/.local/share}/fonts
    { apt_unpack "$VENV/font" 'usr/share/fonts/opentype/noto/NotoSansCJK-Regular.ttc' font_packages &&
        mkdir -p "$fonts" && cp "$VENV"/font/usr/share/fonts/opentype/noto/NotoSansCJK-*.ttc "$fonts" &&
        have_chinese_font; } && return
    fail "Could not install a Chinese font with apt-get. Install one, such as Noto Sans CJK, yourself."
}

chromium_packages() { echo chromium chromium-common; }
headless_shell_packages() { echo chromium-headless-shell chromium-common; }
have_headless_shell() { own_program chromium-headless-shell headless-shell --version; }

# Chromium without its windows and toolbars, which cost the tests more than their pages do. Only Debian packages it.
prefer_headless_shell() {
    [ -z "${CHROMIUM:-}" ] && have apt-get && ! grep -qsi ubuntu /etc/os-release || return 0
    have_headless_shell && return
    say "Installing Chromium's headless shell"
    # Where Chromium is not installed, the system may lack fonts too, and those cannot be unpacked into .venv.
    { ! have chromium && apt_install chromium-headless-shell && have_headless_shell; } && return
    local prefix=$VENV/headless-shell
    { apt_unpack "$prefix" usr/lib/chromium/chromium-headless-shell headless_shell_packages &&
        have_headless_shell; } || rm -rf "$prefix"
}

# Leaves the browser's path in CHROMIUM.
ensure_chromium() {
    find_chromium && return
    say "Installing Chromium"
    # Ubuntu's package is only a pointer to a snap.
    if ! grep -qsi ubuntu /etc/os-release; then
        { apt_install chromium && find_chromium; } && return
        { apt_unpack "$VENV/chromium" usr/lib/chromium/chromium chromium_packages && find_chromium; } && return
    fi
    if as_root true; then "$BIN/playwright" install-deps chromium >&2 || true; fi
    { "$BIN/playwright" install --no-shell chromium >&2 && find_chromium; } && return
    fail "Could not install Chromium. Install it or Chrome, and name it in CHROMIUM if it is not on PATH."
}

find_chromium() {
    local name
    for name in "${CHROMIUM:-}" "$VENV/headless-shell/bin/chromium-headless-shell" chromium-headless-shell \
        chromium chromium-browser google-chrome "$VENV/chromium/bin/chromium" \
        "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome" \
        "/Applications/Chromium.app/Contents/MacOS/Chromium"; do
        CHROMIUM=$(command -v "$name") && export CHROMIUM && return
    done
    CHROMIUM=$("$BIN/python" -c '
from playwright.sync_api import sync_playwright
with sync_playwright() as playwright:
    print(playwright.chromium.executable_path)' 2>/dev/null) && [ -x "$CHROMIUM" ] && export CHROMIUM
}
