package api

import (
	"bytes"
	"cmp"
	"io"
	"net/http"
	"strconv"
	"time"
)

// lingerTime is how long a client may go on sending a body that has been refused.
const lingerTime = 5 * time.Second

// lingering answers a request with a large body at once, and then discards what
// is still coming. Many clients read nothing until they have sent everything,
// and would otherwise see a broken connection in place of the refusal.
func lingering(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.ContentLength <= MaxBody {
			next.ServeHTTP(w, r)
			return
		}
		body, held, control := r.Body, &heldAnswer{ResponseWriter: w}, http.NewResponseController(w)
		_ = control.EnableFullDuplex()
		next.ServeHTTP(held, r)
		// With its length, the answer is whole before this function returns.
		w.Header().Set("Content-Length", strconv.Itoa(held.body.Len()))
		w.Header().Set("Connection", "close")
		w.WriteHeader(cmp.Or(held.status, http.StatusOK))
		if _, err := held.body.WriteTo(w); err != nil {
			return
		}
		if err := control.Flush(); err != nil {
			return
		}
		if err := control.SetReadDeadline(time.Now().Add(lingerTime)); err != nil {
			return
		}
		_, _ = io.Copy(io.Discard, body)
	})
}

// heldAnswer keeps a response back.
type heldAnswer struct {
	http.ResponseWriter
	status int
	body   bytes.Buffer
}

func (h *heldAnswer) WriteHeader(status int) { h.status = status }

func (h *heldAnswer) Write(data []byte) (int, error) { return h.body.Write(data) }
