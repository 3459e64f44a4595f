package api

import (
	"bytes"
	"cmp"
	"io"
	"net/http"
	"strconv"
	"time"
)

// lingerTime is how long a client may go on sending a body that nothing reads.
const lingerTime = 5 * time.Second

// lingering discards what a handler leaves of a request's body. Many clients read nothing until they have sent
// everything, and closing a socket that has unread bytes resets it. Either would cost the client its answer.
func lingering(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.ContentLength == 0:
			next.ServeHTTP(w, r)
		case r.ContentLength <= MaxBody:
			discardThenAnswer(next, w, r)
		default:
			answerThenDiscard(next, w, r)
		}
	})
}

// discardThenAnswer serves a request whose body has an ordinary length, or declares none.
func discardThenAnswer(next http.Handler, w http.ResponseWriter, r *http.Request) {
	answer := &afterBody{ResponseWriter: w, body: &keptBody{Reader: r.Body, withheld: r.Header.Get("Expect") != ""}}
	r = r.WithContext(r.Context())
	r.Body = answer.body
	next.ServeHTTP(answer, r)
	answer.discardBody()
}

// keptBody is a body that a handler cannot close, since the rest of a closed one cannot be read.
type keptBody struct {
	io.Reader
	// withheld is set while the client waits for "100 Continue", which the first read sends.
	withheld bool
}

func (b *keptBody) Read(data []byte) (int, error) {
	b.withheld = false
	return b.Reader.Read(data)
}

func (*keptBody) Close() error { return nil }

// afterBody is a response that reads its request's body to the end before it begins.
type afterBody struct {
	http.ResponseWriter
	// body is nil once it has been discarded.
	body *keptBody
}

func (a *afterBody) discardBody() {
	if a.body == nil {
		return
	}
	control := http.NewResponseController(a.ResponseWriter)
	_ = control.SetReadDeadline(time.Now().Add(lingerTime))
	_, err := io.Copy(io.Discard, a.body)
	a.body = nil
	if err != nil {
		a.Header().Set("Connection", "close")
		return
	}
	// A deadline that stayed would end a stream.
	_ = control.SetReadDeadline(time.Time{})
}

func (a *afterBody) WriteHeader(status int) {
	// A client that asked first is refused without being told to send its body.
	if status >= http.StatusBadRequest && a.body != nil && a.body.withheld {
		a.body = nil
	}
	a.discardBody()
	a.ResponseWriter.WriteHeader(status)
}

func (a *afterBody) Write(data []byte) (int, error) {
	a.discardBody()
	return a.ResponseWriter.Write(data)
}

// Unwrap lets an http.ResponseController flush the response, and set its deadlines.
func (a *afterBody) Unwrap() http.ResponseWriter { return a.ResponseWriter }

// answerThenDiscard serves a request with a large body, so that a refusal need not wait for that.
func answerThenDiscard(next http.Handler, w http.ResponseWriter, r *http.Request) {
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
}

// heldAnswer keeps a response back.
type heldAnswer struct {
	http.ResponseWriter
	status int
	body   bytes.Buffer
}

func (h *heldAnswer) WriteHeader(status int) { h.status = status }

func (h *heldAnswer) Write(data []byte) (int, error) { return h.body.Write(data) }
