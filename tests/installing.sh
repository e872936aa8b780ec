#!/usr/bin/env bash
# Installs Deskhand as a user would, outside the checkout, and runs the demo: from a wheel, from
# the last commit by a git URL, offline with the models cached, and offline without them.
# Run `make install` first: the new venv borrows the declared dependencies from that one ($VENV).
set -euo pipefail

checkout=$(cd "$(dirname "$0")/.." && pwd)
tools=$(cd "$checkout" && cd "${VENV:-.venv}" && pwd)/bin/python
model=$(cd "$checkout" && "$tools" -m tests.models)
default=$(cd "$checkout" && "$tools" -c 'from tests.models import DEFAULT; print(DEFAULT)')
scratch=$(mktemp -d)
server=
trap '[[ -z $server ]] || kill "$server"; rm -rf "$scratch"' EXIT
cd "$scratch"
unset PYTHONPATH "${!DESKHAND_@}"
if [[ $model != "$default" ]]; then
    echo "$model stands in for $default."
    export DESKHAND_EMBEDDING_MODEL=$model
fi
python=$scratch/venv/bin/python
deskhand=$scratch/venv/bin/deskhand

step() { printf '\n== %s (%ds in)\n' "$1" "$SECONDS"; }
fail() { cat "$2" >&2; echo "FAILED: $1" >&2; exit 1; }
expect() { grep -qF -- "$1" "$2" || fail "expected '$1'" "$2"; }

pip() { "$tools" -m pip --python "$python" --disable-pip-version-check "$@"; }
# Without dependencies, or pip might replace a borrowed package in the venv that owns it.
install() {
    pip install --quiet --no-deps --force-reinstall "$1"
    pip check
}

# A new home each time, so that the migrations and the sample data are needed.
check_demo() {
    local started=$SECONDS
    DESKHAND_HOME=$(mktemp -d "$scratch/home-XXXX") DESKHAND_HTTP_PORT=0 \
        "$deskhand" demo --serve </dev/null >demo.log 2>&1 &
    server=$!
    until grep -qs "Serving until" demo.log; do
        kill -0 "$server" 2>/dev/null || { server=; fail "the demo ended" demo.log; }
        ((SECONDS - started < 900)) || fail "the demo did not start" demo.log
        sleep 1
    done
    expect "https://help.example.com/export-invoices" demo.log
    url=$(grep -oE 'http://127\.0\.0\.1:[0-9]+' demo.log | head -n 1)
    curl -fsSL --noproxy '*' "$url/" "$url/static/base.css" >pages.txt
    expect "Sign in" pages.txt
    expect "font-size" pages.txt
    kill "$server"
    wait "$server" || { server=; fail "the demo did not stop cleanly" demo.log; }
    server=
    rm demo.log
}

step "From a wheel"
"$tools" -m venv --without-pip venv
"$tools" "$checkout/tests/borrow_packages.py" venv/lib/python*/site-packages
"$tools" -m pip wheel --quiet --disable-pip-version-check --no-deps --wheel-dir wheel "$checkout"
install wheel/deskhand-*.whl
check_demo

step "From a git URL, then offline with the models cached"
install "git+file://$checkout"
# The model hub becomes a loopback port that nothing listens on.
port=$("$python" -c 'import socket; print(socket.create_server(("127.0.0.1", 0)).getsockname()[1])')
export HF_ENDPOINT=http://127.0.0.1:$port NO_PROXY=127.0.0.1 no_proxy=127.0.0.1
check_demo

step "Offline without the models"
if DESKHAND_HOME=bare DESKHAND_CACHE=cache HF_HOME=hub HF_HUB_CACHE=hub \
    "$deskhand" demo </dev/null >bare.log 2>&1; then
    fail "the demo ran without models" bare.log
fi
expect "DESKHAND_EMBEDDING_MODEL" bare.log
! grep -q Traceback bare.log || fail "it ended with a traceback" bare.log
tail -n 1 bare.log

step "Passed"
