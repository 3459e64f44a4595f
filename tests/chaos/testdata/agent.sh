# The program of every agent and command in the chaos test, and a witness that owes the product nothing.
#
# usage: agent.sh ROOT FLOCK NAME LINES
# It prints 1, 2, 3 and so on: LINES of them or, if that is 0, until it is told to finish.
root=$1 flock=$2 name=$3 lines=$4
ledger=$root/ledger/$AGENTCO_RUN_ID

complain() { echo "$name, in run $AGENTCO_RUN_ID: $1" >>"$root/complaints"; }

# Every descendant inherits these locks, so the kernel keeps them until the last process of the run is gone.
exec 3>>"$ledger"
"$flock" -n 3
echo "start $$" >&3
dir=$PWD mode=-x
while :; do
	exec {held}<"$dir"
	"$flock" -n -E 99 $mode $held
	(($? == 99)) && complain "another run is at work in $dir, or above or below it"
	dir=${dir%/*} mode=-s
	[[ $dir == "$root"/folders/* ]] || break
done

# The app deletes a journal that it has stored. In a sandbox it is out of sight, and the test makes the link.
if [[ $AGENTCO_REFUSALS ]]; then
	until [[ -e $ledger.journal ]]; do sleep 0.01; done
else
	ln "$root/data/runs/$AGENTCO_RUN_ID".*/journal "$ledger.journal"
fi
cat >"$ledger.prompt"

# A grandchild with no parent, process group, environment or manners.
(
	trap '' TERM HUP
	setsid env -i "$(type -P sleep)" 3600 &
)

if [[ $AGENTCO_RUN_KIND == work ]]; then
	# An agent's tasks share four files, so some merges conflict.
	file=$name-$((16#${AGENTCO_TASK_ID: -1} % 4)).log
	[[ -e $file ]] && sed -i '/^[<=>]\{7\}/d' "$file"
	echo "$AGENTCO_RUN_ID" >>"$file"
fi

# In the repository's own folder, a merge would be a second writer.
branch=.git/refs/heads/main
[[ -e $branch ]] && read -r tip <$branch

exec 4<>"$root/silence"
for ((n = 1; lines == 0 || n <= lines; n++)); do
	echo $n
	echo $n >&3
	if [[ $tip ]] && read -r now <$branch && [[ $now != "$tip" ]]; then
		complain "a merge landed in $PWD"
		tip=$now
	fi
	# Bursts of many sizes, with a pause between them.
	if ((n * n % 23 < 3)); then
		[[ -e $ledger.finish || ! -e $ledger ]] && break
		read -rt 0.06 -u 4
	fi
done
echo done >&3
