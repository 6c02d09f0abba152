#!/bin/sh
# form-cluster.sh HOST:PORT...: joins empty members into shards with one replica each, and waits
# until they serve. It leaves a cluster that is already formed as it is.
set -eu

ask() {
    address=$1
    shift
    redis-cli -h "${address%:*}" -p "${address##*:}" "$@"
}

# wait_for MEMBER PATTERN COMMAND...
wait_for() {
    waited_on=$1 pattern=$2 tries=600
    shift 2
    until ask "$waited_on" "$@" 2>&1 | grep -Eq "$pattern"; do
        tries=$((tries - 1))
        if [ "$tries" = 0 ]; then
            echo "$waited_on never answered $* with $pattern" >&2
            exit 1
        fi
        sleep 0.5
    done
}

formed=no
for member in "$@"; do
    wait_for "$member" PONG ping
    ask "$member" cluster info | grep -q '^cluster_slots_assigned:0' || formed=yes
done
if [ "$formed" = no ]; then
    redis-cli --cluster create "$@" --cluster-replicas 1 --cluster-yes
fi
for member in "$@"; do
    wait_for "$member" cluster_state:ok cluster info
    wait_for "$member" 'role:master|master_link_status:up' info replication
done
