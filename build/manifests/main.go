// Command manifests writes a release's Homebrew formula and Scoop manifest
// beside its archives, with the checksums of those archives.
package main

import (
	"bytes"
	"crypto/sha256"
	"embed"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"text/template"
)

//go:embed agentco.rb.tmpl agentco.json.tmpl
var templates embed.FS

// plainAddress has no character that Ruby, JSON or Scoop would read as more than text.
var plainAddress = regexp.MustCompile(`^https?://[\w.~%+@:/-]+$`)

// release is what the templates are filled with.
type release struct {
	Version, Homepage, Downloads string
	folder                       string
}

func main() {
	var r release
	flag.StringVar(&r.folder, "folder", "build/dist", "where the archives are")
	flag.StringVar(&r.Version, "version", "", "the version in their names")
	flag.StringVar(&r.Homepage, "homepage", "", "the address of the project")
	flag.StringVar(&r.Downloads, "downloads", "", "the address below which the archives will be")
	flag.Parse()
	if err := r.writeManifests(); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func (r release) writeManifests() error {
	for _, address := range []string{r.Homepage, r.Downloads} {
		if !plainAddress.MatchString(address) {
			return fmt.Errorf("the address %q must look like https://example.com/folder", address)
		}
	}
	parsed, err := template.ParseFS(templates, "*.tmpl")
	if err != nil {
		return err
	}
	for _, name := range []string{"agentco.rb", "agentco.json"} {
		var text bytes.Buffer
		if err := parsed.ExecuteTemplate(&text, name+".tmpl", r); err != nil {
			return err
		}
		if err := os.WriteFile(filepath.Join(r.folder, name), text.Bytes(), 0o644); err != nil {
			return err
		}
	}
	return nil
}

// URL is where the archive whose name has this ending is downloaded.
func (r release) URL(ending string) string {
	return strings.TrimSuffix(r.Downloads, "/") + "/" + r.archive(ending)
}

// Checksum is the SHA-256 of the archive whose name has this ending.
func (r release) Checksum(ending string) (string, error) {
	content, err := os.ReadFile(filepath.Join(r.folder, r.archive(ending)))
	if err != nil {
		return "", err
	}
	return fmt.Sprintf("%x", sha256.Sum256(content)), nil
}

func (r release) archive(ending string) string {
	return "agentco_" + r.Version + "_" + ending
}
