package client

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"strconv"

	"github.com/agentco/agentco/db/model"
)

// Handler takes an event, and reports whether it wants no more.
type Handler func(model.Event) (done bool, err error)

// Follow hands each event of a stream to handle, once and in order, until it is
// done or fails. It begins after the event with the id after; with 0, where the
// route begins. A stream that breaks is resumed, through Reconnect if that is set.
func (c *Client) Follow(ctx context.Context, path string, after int64, handle Handler) error {
	for {
		opened, err := c.read(ctx, path, &after, handle)
		if err == nil {
			return nil
		}
		if opened && c.Reconnect == nil && errors.Is(err, ErrAway) {
			// The app also cuts off a reader that is slow, so the same address is worth another try.
			err = pause(ctx)
		} else {
			err = c.retry(ctx, err)
		}
		if err != nil {
			return err
		}
	}
}

// read follows one connection, and moves after along.
func (c *Client) read(ctx context.Context, path string, after *int64, handle Handler) (opened bool, err error) {
	header := http.Header{}
	if *after > 0 {
		header.Set("Last-Event-ID", strconv.FormatInt(*after, 10))
	}
	body, err := c.open(ctx, http.MethodGet, path, nil, header)
	if err != nil {
		return false, err
	}
	defer body.Close()
	// The app writes each event as one data line, so a whole line is a whole event.
	for lines := bufio.NewReader(body); ; {
		line, err := lines.ReadBytes('\n')
		if err != nil {
			return true, away(ctx, err)
		}
		data, isData := bytes.CutPrefix(line, []byte("data: "))
		if !isData {
			continue
		}
		var event model.Event
		if err := json.Unmarshal(data, &event); err != nil {
			return true, err
		}
		*after = event.ID
		if done, err := handle(event); done || err != nil {
			return true, err
		}
	}
}

// FollowRun is Follow of a run's events, to its last.
func (c *Client) FollowRun(ctx context.Context, runID string, after int64, handle Handler) error {
	return c.Follow(ctx, "/runs/"+runID+"/events", after, func(event model.Event) (bool, error) {
		done, err := handle(event)
		return done || event.Type == "run.ended", err
	})
}

// Until asks check now and after every change of state, until it is done or fails.
func (c *Client) Until(ctx context.Context, check func() (done bool, err error)) error {
	return c.Follow(ctx, "/events", 0, func(model.Event) (bool, error) { return check() })
}
