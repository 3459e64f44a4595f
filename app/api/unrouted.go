package api

import (
	"net/http"
	"strings"

	"github.com/agentco/agentco/db/model"
)

// unrouted answers 405 for a path that has routes with other methods, and leaves any other to next.
func unrouted(mux *http.ServeMux, next http.Handler) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		var allowed []string
		for _, method := range []string{http.MethodGet, http.MethodPost, http.MethodPut, http.MethodPatch, http.MethodDelete} {
			if _, pattern := mux.Handler(&http.Request{Method: method, Host: r.Host, URL: r.URL}); strings.HasPrefix(pattern, method+" ") {
				allowed = append(allowed, method)
			}
		}
		if len(allowed) == 0 {
			next.ServeHTTP(w, r)
			return
		}
		list := strings.Join(allowed, ", ")
		w.Header().Set("Allow", list)
		writeProblem(w, problemOf(wrongMethod, r.URL.Path+" does not take "+r.Method+". It takes "+list+"."))
	}
}

func noSuchRoute(w http.ResponseWriter, r *http.Request) {
	writeProblem(w, problemOf(model.NotFound, "There is no route "+r.Method+" "+r.URL.Path+". "+Prefix+"/openapi.json lists them."))
}
