//go:build unix && !darwin

package awake

import (
	"context"
	"errors"
	"fmt"
)

func hold(ctx context.Context, find Finder) (*Lock, error) {
	program, err := find("systemd-inhibit")
	if err != nil {
		return nil, errors.New("systemd-inhibit is not on the PATH")
	}
	inhibit := func(what string) (*Lock, error) {
		return holdWith(ctx, program, "--what="+what, "--mode=block", "--who=Agentco", "--why=Agents are at work")
	}
	lock, refusal := inhibit("sleep")
	if refusal == nil {
		return lock, nil
	}
	// Outside a local session, as over SSH, polkit refuses a lock on sleep and grants one on idleness.
	// That is only the second choice, since some desktops ignore it and others keep the display on for it.
	lock, err = inhibit("idle")
	if err != nil {
		return nil, refusal
	}
	lock.Weakness = fmt.Sprintf("A lock on sleep was refused (%v), so only idleness is held off, which a desktop may ignore. "+
		"Start Agentco from your desktop session, or allow org.freedesktop.login1.inhibit-block-sleep in polkit.", refusal)
	return lock, nil
}
