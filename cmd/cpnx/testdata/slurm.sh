# Starts a Slurm of one node in the current folder, runs the script $1, and waits for its jobs, which must succeed.
# It changes the network and the host's name, so it needs namespaces of its own.
set -euo pipefail
(($$ == 1)) || { echo "this is not the first process of a namespace"; exit 1; }
set -o errtrace
trap 'tail -n 20 ./*.log slurm-*.out' ERR

hostname localhost
ip link set lo up
# Slurm resolves 127.0.0.1 only if there is another address too.
ip link add near type veth peer name far
ip address add 192.0.2.1/24 dev near
ip link set near up
ip link set far up

mkdir state spool
mungekey --create --keyfile munge.key
munged --force --key-file "$PWD/munge.key" --socket "$PWD/munge" --pid-file "$PWD/munge.pid" \
	--log-file "$PWD/munge.log" --seed-file "$PWD/munge.seed"

export SLURM_CONF=$PWD/slurm.conf
cat >slurm.conf <<END
ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
AuthInfo=socket=$PWD/munge
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MailProg=/bin/true
SelectType=select/cons_tres
SchedulerParameters=batch_sched_delay=0,sched_interval=1
SlurmdParameters=config_overrides
StateSaveLocation=$PWD/state
SlurmdSpoolDir=$PWD/spool
SlurmctldPidFile=$PWD/slurmctld.pid
SlurmdPidFile=$PWD/slurmd.pid
SlurmctldLogFile=$PWD/slurmctld.log
SlurmdLogFile=$PWD/slurmd.log
NodeName=localhost NodeAddr=127.0.0.1 CPUs=3
PartitionName=all Nodes=localhost Default=YES
END
slurmctld
slurmd

await() {
	for _ in {1..600}; do
		[[ $("${@:2}") == "$1" ]] && return
		sleep 0.1
	done
	echo "gave up waiting for: ${*:2}"
	false
}
await idle sinfo --noheader --format %T
bash -e "$1"
await "" squeue --noheader
[[ $(squeue --noheader --states all --format %T | sort -u) == COMPLETED ]]
