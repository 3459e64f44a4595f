#!/bin/bash
# An agent that speaks the Agent Client Protocol. At its first prompt it says when its process started,
# in microseconds, and calls a tool that sleeps. Its turn ends when that sleep is killed.
# A later turn ends at once.
started=${EPOCHREALTIME/[.,]/}
session=session-$started

answer() { echo '{"jsonrpc":"2.0","id":'"$id"',"result":'"$1"'}'; }
update() { echo '{"jsonrpc":"2.0","method":"session/update","params":{"sessionId":"'"$session"'","update":{'"$1"'}}}'; }
say() { update '"sessionUpdate":"agent_message_chunk","content":{"type":"text","text":"'"$1"'\n"}'; }

worked=
work() {
	say "first-line $started"
	update '"sessionUpdate":"tool_call","toolCallId":"sleep","title":"Sleep","kind":"other","status":"in_progress"'
	sleep 600 &
	wait 2>/dev/null
	update '"sessionUpdate":"tool_call_update","toolCallId":"sleep","status":"completed"'
	say last-line
	worked=yes
}

while read -r request; do
	[[ $request =~ \"id\":([0-9]+|\"[^\"]*\") ]] || continue
	id=${BASH_REMATCH[1]}
	case $request in
	*'"method":"initialize"'*) answer '{"protocolVersion":1,"agentCapabilities":{}}' ;;
	*'"method":"session/new"'*) answer '{"sessionId":"'"$session"'"}' ;;
	*'"method":"session/prompt"'*)
		[[ $worked ]] || work
		answer '{"stopReason":"end_turn"}'
		;;
	*) answer '{}' ;;
	esac
done
