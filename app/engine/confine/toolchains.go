package confine

import (
	"bytes"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/agentco/agentco/connectors"
	"github.com/agentco/agentco/connectors/project"
	"github.com/agentco/agentco/worker/sandbox"
)

// inHome are where version managers and installers keep programs, below the home folder. None holds a
// login. Those that do, such as .cargo and .local/share, are shown only in the parts that the PATH needs.
var inHome = []string{
	".nvm", ".volta/tools", ".volta/bin", ".fnm", ".local/share/fnm", ".nodenv", ".bun/install/global", ".local/share/pnpm/global",
	".pyenv", ".local/share/uv/python", ".local/share/uv/tools", ".local/share/pipx/venvs", ".local/pipx/venvs",
	".rustup", ".rbenv", ".rvm", ".goenv", "sdk", ".sdkman/candidates", ".ghcup", ".opam", ".asdf", ".tool-versions",
	".local/share/mise", ".config/mise/config.toml", "Library/Caches/ms-playwright", ".cache/ms-playwright", ".cache/puppeteer", ".cache/Cypress",
}

// showToolchains shows the programs on the PATH, and what they need.
func (m *mounts) showToolchains(program connectors.Program) {
	for _, home := range m.homes {
		for _, name := range inHome {
			m.show(filepath.Join(home, name))
		}
	}
	for _, name := range slices.Concat(toolchainVariables, certificateVariables) {
		m.show(filepath.SplitList(program.Getenv(name))...)
	}
	for _, entry := range filepath.SplitList(program.Getenv("PATH")) {
		folder, safe := m.follow(entry)
		if !safe || m.isAgents(folder) || slices.Contains([]string{"/usr/bin", "/usr/sbin", "/bin", "/sbin"}, folder) {
			continue
		}
		m.showInstallation(folder)
		programs, _ := os.ReadDir(folder)
		for _, one := range programs {
			if one.Type()&fs.ModeSymlink != 0 {
				m.showExecutable(filepath.Join(folder, one.Name()))
			}
		}
	}
}

// showExecutable shows a program with its installation, if a path leads to one.
func (m *mounts) showExecutable(path string) {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Mode()&0o111 == 0 {
		return
	}
	m.showWithLibraries(path)
}

func (m *mounts) showWithLibraries(file string) {
	file, safe := m.follow(file)
	if !safe || sandbox.Above(sandbox.SystemMounts(), file).Access != "" {
		return
	}
	if before, _, found := strings.Cut(file, "/node_modules/"); found {
		m.show(before + "/node_modules")
	} else if folder := filepath.Dir(file); filepath.Base(folder) == "bin" {
		m.showInstallation(folder)
	} else {
		m.show(file)
	}
}

// showInstallation shows a folder of programs, with the libraries beside it.
func (m *mounts) showInstallation(bin string) {
	if m.at(bin).Access != "" || !exists(bin) {
		return
	}
	m.show(bin)
	prefix := filepath.Dir(bin)
	has := func(name string) bool { return exists(filepath.Join(prefix, name)) }
	switch {
	case filepath.Base(bin) != "bin" && filepath.Base(bin) != "condabin", slices.Contains(m.homes, prefix):
	case has("pkg/tool"), has("conda-meta"), has("pyvenv.cfg"), has("release") && has("lib/modules"), has("Cellar"):
		// Go, conda, a virtual environment, Java and Homebrew have the folder to themselves.
		m.show(prefix)
	case has(".git"):
		// It is one of the person's projects.
	default:
		for _, name := range []string{"lib", "lib64", "libexec", "include"} {
			m.show(filepath.Join(prefix, name))
		}
	}
	// A Node that was installed here may have the login to a registry.
	if npmrc := filepath.Join(prefix, "etc", "npmrc"); exists(npmrc) && prefix != "/" && !strings.HasPrefix(prefix, "/usr") {
		m.hide(npmrc)
	}
}

// showProgram shows the program that is run, and the files that its arguments name. If it is a
// script that starts another by its path, as a wrapper of a CLI does, it shows that one too.
func (m *mounts) showProgram(path string, args []string) {
	m.showExecutable(path)
	for _, arg := range args {
		if isFile(arg) {
			m.showWithLibraries(arg)
		}
	}
	file, safe := m.follow(path)
	if !safe || m.isAgents(file) {
		return
	}
	const longestScript = 16 << 10
	if info, err := os.Stat(file); err == nil && info.Size() <= longestScript {
		if text, _ := project.Read(file); bytes.HasPrefix(text, []byte("#!")) {
			m.showProgramsIn(string(text[2:]))
		}
	}
}

// showProgramsIn shows the programs that a text of the person's names by their paths.
func (m *mounts) showProgramsIn(text string) {
	for _, path := range m.pathsIn(text) {
		m.showExecutable(path)
	}
}

// showFilesIn shows the files that a value of the person's names, such as a certificate or a key that is bound.
func (m *mounts) showFilesIn(text string) {
	for _, path := range m.pathsIn(text) {
		if isFile(path) {
			m.show(path)
		}
	}
}

// pathsIn returns what may be paths in a text: each part between quotes, and each word.
func (m *mounts) pathsIn(text string) (paths []string) {
	text = strings.NewReplacer("${HOME}", "~", "$HOME", "~").Replace(text)
	quoted := strings.FieldsFunc(text, func(r rune) bool { return r == '"' || r == '\'' || r == '\n' })
	words := strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune(`"'=;,()[]`, r) })
	for _, part := range slices.Concat(quoted, words) {
		if path := m.withHome(part); filepath.IsAbs(path) {
			paths = append(paths, path)
		}
	}
	return paths
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && filepath.IsAbs(path) && info.Mode().IsRegular()
}
