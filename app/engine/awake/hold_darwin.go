package awake

import (
	"context"
	"errors"
)

func hold(ctx context.Context, find Finder) (*Lock, error) {
	program, err := find("caffeinate")
	if err != nil {
		return nil, errors.New("caffeinate is not on the PATH")
	}
	// -i holds off the system's idle sleep, and not the display's.
	return holdWith(ctx, program, "-i")
}
