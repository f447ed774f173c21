#!/usr/bin/env bash
# Runs the GNU parallel recipe of docs/clusters.md through an ssh server that it starts on loopback. One shard is
# killed and run again, and the merged totals are compared with those of one run.
# It needs GNU parallel, OpenSSH's client and server, rsync, and the tools on PATH.
source "$(dirname "$0")/recipes.sh"

port=$((20000 + RANDOM % 10000))
for key in host user; do ssh-keygen -q -t ed25519 -N '' -f $key-key; done
mkdir remote
cat > sshd_config <<CONFIG
ListenAddress 127.0.0.1:$port
HostKey $folder/host-key
AuthorizedKeysFile $folder/user-key.pub
AuthenticationMethods publickey
StrictModes no
PidFile none
ForceCommand cd $folder/remote && export HOME=$folder/remote PATH="$PATH" && eval "\$SSH_ORIGINAL_COMMAND"
CONFIG
echo "[127.0.0.1]:$port $(cat host-key.pub)" > known_hosts
cat > ssh_config <<CONFIG
HostName 127.0.0.1
Port $port
IdentityFile $folder/user-key
IdentitiesOnly yes
UserKnownHostsFile $folder/known_hosts
BatchMode yes
CONFIG
# A server that runs as root needs this empty folder, which is otherwise made when the system's own server starts.
((EUID != 0)) || mkdir -p /run/sshd
start /usr/sbin/sshd -D -e -f "$folder/sshd_config"
export PARALLEL_HOME=$folder/home PARALLEL_SSH="ssh -F $folder/ssh_config"
await $PARALLEL_SSH node true

echo node > hosts
recipe search.sh | sed "s/1e6/$SOUPS/" > search.sh
if bash search.sh; then fail 'a killed shard went unnoticed'; fi
if life-stats shard-*.json > /dev/null; then fail 'a short shard was merged as if whole'; fi
bash search.sh 2>&1 | grep 'going on' || fail 'the killed shard did not resume'

runs=$(grep -c $'\tnode\t' search.log)
((runs == 9)) || fail "expected 8 remote jobs and 1 again, but there were $runs"
check_totals
echo 'GNU parallel: the killed shard was resumed over ssh, and the totals are those of one run'
