package api

import (
	"net/http"

	"github.com/agentco/agentco/frontend"
)

// page serves the built page. Its content security policy is in index.html, but
// for the one rule that only a header can set.
func page() http.Handler {
	files := http.FileServerFS(frontend.Dist())
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Security-Policy", "frame-ancestors 'none'")
		files.ServeHTTP(w, r)
	})
}
