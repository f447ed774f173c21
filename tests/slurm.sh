#!/usr/bin/env bash
# Runs the Slurm recipe of docs/clusters.md on a cluster of one node that it starts on loopback. One shard is killed
# and submitted again, and the merged totals are compared with those of one run.
# It needs root, Debian's slurm-wlm and munge, and the tools on PATH. It reads and changes no system configuration.
source "$(dirname "$0")/recipes.sh"

node=$(hostname -s)
# Slurm's daemons can listen only on every address or on that of the host's name.
[[ $(getent ahostsv4 "$(hostname)") == 127.* ]] || fail 'the name of this host must resolve to a loopback address'
port=$((20000 + RANDOM % 10000))
export SLURM_CONF=$folder/slurm.conf
cat > "$SLURM_CONF" <<CONFIG
ClusterName=test
SlurmctldHost=$node
SlurmctldPort=$port
SlurmdPort=$((port + 1))
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
AuthInfo=socket=$folder/munge.socket
StateSaveLocation=$folder/state
SlurmdSpoolDir=$folder/spool
SlurmctldPidFile=$folder/slurmctld.pid
SlurmdPidFile=$folder/slurmd.pid
ProctrackType=proctrack/linuxproc
MailProg=/bin/true
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SlurmdParameters=config_overrides
SchedulerParameters=sched_interval=1,batch_sched_delay=0
NodeName=$node CPUs=8
PartitionName=all Nodes=$node Default=YES
CONFIG
mkdir state spool
chmod 755 .
mungekey --create --keyfile munge.key
start munged --foreground --socket "$folder/munge.socket" --key-file "$folder/munge.key" \
    --pid-file "$folder/munged.pid" --seed-file "$folder/munged.seed"
await test -S munge.socket
start slurmctld -D
start slurmd -D
is_idle() { [[ $(sinfo --noheader --format %t) == idle && -z $(squeue --noheader) ]]; }
await is_idle

recipe shard.sh | sed "s/1e9/$SOUPS/; s/100/4/g" > shard.sh
recipe submit.sh > submit.sh
bash submit.sh
await is_idle
grep 'partial' slurm-*.out || fail 'the merge did not notice the killed shard'

rm total.json
sbatch --wait --array=3 shard.sh
grep 'going on' slurm-*_3.out || fail 'the killed shard did not resume'
life-stats shard-*.json -o total.json
check_totals
echo 'Slurm: the killed shard was resumed, and the totals are those of one run'
