package demo

import (
	"context"
	"encoding/csv"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agentco/agentco/connectors/spawn"
)

// shop is the folder of the sample repository: a tea shop's menu, whose pages
// are missing and whose front page has a misspelling.
type shop string

const (
	menuFile  = "menu.csv"
	frontPage = "README.md"
	menu      = "sencha,75,1,4.50\nassam,100,4,3.80\noolong,90,3,5.20\nrooibos,100,6,3.50\n"

	misspelt, wellSpelt = "Welcom to", "Welcome to"
)

type tea struct{ name, celsius, minutes, price string }

func (t tea) file() string { return "teas/" + t.name + ".md" }

func (t tea) page() string {
	return fmt.Sprintf("# %s\n\nSteep at %s °C for %s min. A pot costs %s.\n", t.name, t.celsius, t.minutes, t.price)
}

func (s shop) create(ctx context.Context) error {
	if err := os.Mkdir(string(s), 0o700); err != nil {
		return err
	}
	front := "# Tea Shop\n\n" + misspelt + " the shop. Each tea in " + menuFile + " has its page in teas/.\n"
	if err := errors.Join(s.write(menuFile, menu), s.write(frontPage, front)); err != nil {
		return err
	}
	if _, err := s.git(ctx, "init", "--quiet"); err != nil {
		return err
	}
	_, err := s.commit(ctx, "Agentco demo", "Open the shop", menuFile, frontPage)
	return err
}

func (s shop) read(name string) (string, error) {
	text, err := os.ReadFile(filepath.Join(string(s), name))
	return string(text), err
}

func (s shop) write(name, text string) error {
	path := filepath.Join(string(s), name)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return os.WriteFile(path, []byte(text), 0o600)
}

func (s shop) teas() (teas []tea, err error) {
	text, err := s.read(menuFile)
	if err != nil {
		return nil, err
	}
	reader := csv.NewReader(strings.NewReader(text))
	reader.FieldsPerRecord = 4
	rows, err := reader.ReadAll()
	for _, row := range rows {
		teas = append(teas, tea{row[0], row[1], row[2], row[3]})
	}
	return teas, err
}

// faults is the shop's check: what is missing, wrong or not committed.
func (s shop) faults(ctx context.Context) (faults []string, err error) {
	teas, err := s.teas()
	if err != nil {
		return nil, err
	}
	for _, t := range teas {
		if page, err := s.read(t.file()); err != nil {
			faults = append(faults, t.file()+" is missing")
		} else if page != t.page() {
			faults = append(faults, t.file()+" does not agree with "+menuFile)
		}
	}
	if front, _ := s.read(frontPage); !strings.Contains(front, wellSpelt) {
		faults = append(faults, frontPage+" is misspelt")
	}
	dirty, err := s.git(ctx, "status", "--porcelain")
	if dirty != "" {
		faults = append(faults, "not everything is committed")
	}
	return faults, err
}

// commit commits some files and no others, and returns the short hash.
func (s shop) commit(ctx context.Context, author, message string, files ...string) (string, error) {
	if _, err := s.git(ctx, append([]string{"add", "--force", "--"}, files...)...); err != nil {
		return "", err
	}
	identity := []string{"-c", "user.name=" + author, "-c", "user.email=demo@example.invalid"}
	if _, err := s.git(ctx, slices.Concat(identity, []string{"commit", "--quiet", "--message", message, "--"}, files)...); err != nil {
		return "", err
	}
	return s.git(ctx, "rev-parse", "--short", "HEAD")
}

// git runs away from the user's configuration, with its hooks and signing keys.
func (s shop) git(ctx context.Context, args ...string) (string, error) {
	cmd := spawn.Command(ctx, "git", append([]string{"-c", "maintenance.auto=false"}, args...)...)
	env := slices.DeleteFunc(os.Environ(), func(entry string) bool { return strings.HasPrefix(entry, "GIT_") })
	var stderr strings.Builder
	cmd.Dir, cmd.Stderr, cmd.Env = string(s), &stderr, slices.Concat(env, []string{"GIT_CONFIG_NOSYSTEM=1", "GIT_CONFIG_GLOBAL=/dev/null"})
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("git failed in the sample repository: %w %s", err, strings.TrimSpace(stderr.String()))
	}
	return strings.TrimSpace(string(out)), nil
}
