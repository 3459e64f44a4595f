package client

import (
	"context"
	"encoding/json"
	"net/http"
)

// Upload posts bytes as they are, and returns the record that they became.
func Upload[T any](ctx context.Context, c *Client, path string, content []byte) (result T, err error) {
	answer, err := c.whole(ctx, http.MethodPost, path, content, http.Header{"Content-Type": {"application/octet-stream"}})
	if err != nil {
		return result, err
	}
	err = json.Unmarshal(answer, &result)
	return result, err
}

// Download returns the bytes of a file.
func Download(ctx context.Context, c *Client, path string) ([]byte, error) {
	return c.whole(ctx, http.MethodGet, path, nil, nil)
}
