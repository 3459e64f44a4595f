package api

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"net/http"
	"path"
	"sync"

	"github.com/agentco/agentco/frontend"
)

// page serves the built page. Its content security policy is in index.html, but
// for the one rule that only a header can set.
func page() http.Handler {
	files := http.FileServerFS(frontend.Dist())
	buildTag := sync.OnceValues(func() (string, error) { return tagOf(frontend.Dist()) })
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		tag, err := buildTag()
		if err != nil {
			http.Error(w, err.Error(), http.StatusInternalServerError)
			return
		}
		header := w.Header()
		header.Set("Content-Security-Policy", "frame-ancestors 'none'")
		// A phone keeps the files, and only asks whether they have changed.
		// An open page learns of an upgrade from the same tag.
		header.Set("Cache-Control", "no-cache")
		header.Set("ETag", tag)
		if path.Ext(r.URL.Path) == ".webmanifest" {
			header.Set("Content-Type", "application/manifest+json")
		}
		files.ServeHTTP(w, r)
	})
}

// tagOf returns an ETag that changes when any of the files does.
func tagOf(files fs.FS) (string, error) {
	sum := sha256.New()
	err := fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := fs.ReadFile(files, name)
		if err != nil {
			return err
		}
		sum.Write(content)
		return nil
	})
	if err != nil {
		return "", fmt.Errorf("read the page's files: %w", err)
	}
	return fmt.Sprintf(`"%x"`, sum.Sum(nil)[:12]), nil
}
