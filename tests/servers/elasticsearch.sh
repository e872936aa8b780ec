#!/usr/bin/env bash
# A real Elasticsearch node for the tests, on loopback and without security.
#
#   elasticsearch.sh [VERSION]        start it, unless it runs already, and print its URL last
#   elasticsearch.sh stop [VERSION]   stop it and delete its data
#
# This is Elastic's reduced build for integration tests, from Maven Central. It has BM25, kNN and
# aliases, but no language analyzers, scripts or delete-by-query. Some mirrors lack some versions:
# the exit status is 3 when it cannot be fetched.
set -euo pipefail

action=start
if [[ ${1:-} == stop ]]; then
    action=stop
    shift
fi
version=${1:-8.19.21}
# Outside the project and the home folder, which the user that runs the node may not enter.
base=${TMPDIR:-/tmp}/deskhand-test-servers-$(id -u)
node=$base/elasticsearch-$version

fail() {
    echo "elasticsearch.sh: $1" >&2
    exit "${2:-1}"
}

is_running() {
    # The id in an old pid file may be another program's by now.
    [[ -s $node/pid && $(ps -ww -o args= -p "$(<"$node/pid")") == *"$node"* ]]
}

as_root() {
    if ((EUID == 0)); then "$@"; else sudo "$@"; fi
}

apt_install() {
    as_root apt-get update -qq && as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq "$@"
}

find_jdk() {
    local home major
    for home in "${ES_JAVA_HOME:-}" "${JAVA_HOME:-}" /usr/lib/jvm/* "$base/jdk/lib/jvm"; do
        [[ -x $home/bin/java && -r $home/release ]] || continue
        major=$(sed -n 's/^JAVA_VERSION="\([0-9]*\).*/\1/p' "$home/release")
        if ((${major:-0} >= 21)); then
            echo "$home"
            return
        fi
    done
    return 1
}

install_jdk() {
    if command -v micromamba; then
        micromamba create -q -y -p "$base/jdk" -c conda-forge 'openjdk>=21,<26'
    else
        apt_install openjdk-21-jdk-headless
    fi
}

unpack() {
    local zip=$base/elasticsearch-$version.zip
    hash mvn unzip 2>/dev/null || apt_install maven unzip
    (cd "$base" && mvn -q -B dependency:get -Dtransitive=false -Ddest="$zip" \
        -Dartifact="org.elasticsearch.distribution.integ-test-zip:elasticsearch:$version:zip") ||
        fail "Maven could not fetch Elasticsearch $version." 3
    # Newer versions of the plugin ignore -Ddest.
    [[ -f $zip ]] || cp "$HOME/.m2/repository/org/elasticsearch/distribution/integ-test-zip/elasticsearch/$version/elasticsearch-$version.zip" "$zip"
    rm -rf "$node"
    unzip -q "$zip" -d "$base"
    rm "$zip"
    mkdir "$node/tmp"
    cat >"$node/config/elasticsearch.yml" <<YAML
discovery.type: single-node
network.host: 127.0.0.1
http.port: 0
transport.port: 0
node.portsfile: true
xpack.security.enabled: false
cluster.routing.allocation.disk.threshold_enabled: false
YAML
}

start() {
    local jdk run_as=()
    mkdir -p "$base"
    [[ -O $base ]] || fail "$base belongs to another user. Set TMPDIR to a folder of your own."
    chmod 755 "$base"
    find_jdk >/dev/null || install_jdk >&2 || true
    jdk=$(find_jdk) || fail "Elasticsearch needs Java 21 or later. Install it and set ES_JAVA_HOME."
    unpack >&2
    if ((EUID == 0)); then # Elasticsearch refuses to run as root
        chown -R nobody "$node"
        run_as=(setpriv --reuid=nobody --regid="$(id -g nobody)" --clear-groups)
    fi
    cd "$node"
    if ! "${run_as[@]}" env HOME="$node" ES_JAVA_HOME="$jdk" ES_TMPDIR="$node/tmp" \
        ES_JAVA_OPTS="${ES_JAVA_OPTS:--Xms512m -Xmx512m}" \
        bash bin/elasticsearch --daemonize --pidfile "$node/pid" </dev/null >"$node/start.log" 2>&1; then
        tail -n 30 "$node/start.log" "$node"/logs/*.log >&2 || true
        fail "Elasticsearch $version did not start."
    fi
}

print_url_when_ready() {
    local url
    for _ in {1..120}; do
        is_running || fail "Elasticsearch $version has stopped. See $node/logs."
        if [[ -s $node/logs/http.ports ]]; then
            url=http://$(head -n 1 "$node/logs/http.ports")
            if curl -fs --noproxy '*' -o /dev/null "$url/_cluster/health?wait_for_status=yellow&timeout=1s"; then
                echo "$url"
                return
            fi
        fi
        sleep 1
    done
    fail "Elasticsearch $version does not answer. See $node/logs."
}

stop() {
    if is_running; then
        kill "$(<"$node/pid")"
        for _ in {1..120}; do
            is_running || break
            sleep 0.25
        done
        if is_running; then kill -9 "$(<"$node/pid")"; fi
    fi
    rm -rf "$node"
}

[[ $version =~ ^[0-9]+\.[0-9]+\.[0-9]+$ ]] || fail "Usage: elasticsearch.sh [stop] [VERSION, such as 9.1.5]"
if [[ $action == stop ]]; then
    stop
else
    is_running || start
    print_url_when_ready
fi
