package engine

import "github.com/agentco/agentco/app/engine/powershell"

func shellCommand(line string) []string { return powershell.Command(line) }
