package api

import (
	"encoding/json"
	"net/http"

	"github.com/agentco/agentco/db/model"
)

// Waiting returns the handler of an app whose database has been away since its
// start. It is healthy, has its page, can stop all and be shut down, and answers all
// else with the cause. stopAll always fails, since it can store nothing.
func Waiting(cause error, options Options, stopAll func() error) http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /health", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		_ = json.NewEncoder(w).Encode(health("ok"))
	})
	mux.HandleFunc("POST "+Prefix+"/shutdown", func(w http.ResponseWriter, r *http.Request) {
		if !options.isToken(secretOf(r)) || r.URL.Query().Has("stopRuns") {
			writeProblem(w, problemFor(cause))
			return
		}
		w.WriteHeader(http.StatusAccepted)
		options.Shutdown()
	})
	mux.HandleFunc("POST "+Prefix+"/stop-all", func(w http.ResponseWriter, r *http.Request) {
		if !options.isToken(secretOf(r)) {
			writeProblem(w, problemFor(cause))
			return
		}
		writeProblem(w, problemFor(stopAll()))
	})
	for _, pattern := range []string{"/ready", "/metrics", "/api/", "/a2a/"} {
		mux.HandleFunc(pattern, func(w http.ResponseWriter, _ *http.Request) { writeProblem(w, problemFor(cause)) })
	}
	mux.Handle("/", page())
	local := ownSiteOnly(func() string { return "" }, mux)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !hasLoopbackHost(r) {
			// The public address is in the database, so this may be a phone, which should try again.
			writeProblem(w, problemOf(model.Unavailable, "Agentco cannot open its database, and until it can, it answers only on its own computer."))
			return
		}
		local.ServeHTTP(w, r)
	})
}
