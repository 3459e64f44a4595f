//go:build linux

package sandbox_test

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"cmp"
	"compress/gzip"
	"crypto/sha256"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/connectors/spawn"
	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/tests/harness"
)

type files map[string]string

func (f files) tarball(t testing.TB) []byte {
	var packed bytes.Buffer
	zipped := gzip.NewWriter(&packed)
	archive := tar.NewWriter(zipped)
	for name, content := range f {
		require.NoError(t, archive.WriteHeader(&tar.Header{Name: name, Mode: 0o644, Size: int64(len(content))}))
		_, err := archive.Write([]byte(content))
		require.NoError(t, err)
	}
	require.NoError(t, archive.Close())
	require.NoError(t, zipped.Close())
	return packed.Bytes()
}

func (f files) zip(t testing.TB) []byte {
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	for name, content := range f {
		file, err := archive.Create(name)
		require.NoError(t, err)
		_, err = file.Write([]byte(content))
		require.NoError(t, err)
	}
	require.NoError(t, archive.Close())
	return packed.Bytes()
}

// project is a small one that gets a library from its language's usual registry. Its command prints "Hello from the library".
type project struct {
	files   files
	command string
	// download is in the address of the library.
	download string
	// prepare publishes the library, and installs the toolchain below the home folder. It returns the folder for the PATH.
	prepare func(c *computer) string
}

// output returns what one of this machine's own tools prints.
func output(t testing.TB, name string, args ...string) string {
	t.Helper()
	out, err := spawn.Command(t.Context(), name, args...).Output()
	require.NoError(t, err, "the tests need %s", name)
	return strings.TrimSpace(string(out))
}

// copyInto puts copies of this machine's files or folders at a path. They are hard links where that can be.
func copyInto(t testing.TB, path string, from ...string) {
	require.NoError(t, os.MkdirAll(path, 0o700))
	if spawn.Command(t.Context(), "cp", append([]string{"-alt", path}, from...)...).Run() != nil {
		output(t, "cp", append([]string{"-a", "--remove-destination", "-t", path}, from...)...)
	}
}

func realPath(t testing.TB, program string) string {
	path, err := exec.LookPath(program)
	require.NoError(t, err, "the tests need %s", program)
	path, err = filepath.EvalSymlinks(path)
	require.NoError(t, err)
	return path
}

// installNode does it as nvm would.
func installNode(c *computer) string {
	prefix := c.inHome(".nvm/versions/node/v20")
	copyInto(c.T, prefix+"/bin", output(c.T, "node", "-p", "process.execPath"))
	copyInto(c.T, prefix+"/lib/node_modules", filepath.Dir(filepath.Dir(realPath(c.T, "npm"))))
	require.NoError(c.T, os.Symlink("../lib/node_modules/npm/bin/npm-cli.js", prefix+"/bin/npm"))
	return prefix + "/bin"
}

const greeting = "Hello from the library"

var projects = map[string]project{
	"npm": {
		files:   files{"package.json": `{"name":"shop","scripts":{"test":"node -p 'require(\"greeter\")'"},"dependencies":{"greeter":"1.0.0"}}`, ".gitignore": "node_modules\n"},
		command: "rm -rf node_modules; npm install --no-audit; npm test", download: "greeter-1.0.0.tgz",
		prepare: func(c *computer) string {
			c.internet.serve("registry.npmjs.org/greeter", []byte(`{"name":"greeter","dist-tags":{"latest":"1.0.0"},"versions":{"1.0.0":
				{"name":"greeter","version":"1.0.0","dist":{"tarball":"https://registry.npmjs.org/greeter/-/greeter-1.0.0.tgz"}}}}`))
			c.internet.serve("registry.npmjs.org/greeter/-/greeter-1.0.0.tgz", files{
				"package/package.json": `{"name":"greeter","version":"1.0.0"}`, "package/index.js": `module.exports = "` + greeting + `"`,
			}.tarball(c.T))
			return installNode(c)
		},
	},
	"go": {
		files:   files{"go.mod": "module shop\n\ngo 1.21\n", "main.go": "package main\n\nimport \"example.com/greeter\"\n\nfunc main() { println(greeter.Text) }\n"},
		command: "go get example.com/greeter@v1.0.0; go install; shop", download: "v1.0.0.zip",
		prepare: func(c *computer) string {
			const at, manifest = "proxy.golang.org/example.com/greeter/@v/v1.0.0", "module example.com/greeter\n"
			c.internet.serve(at+".info", []byte(`{"Version":"v1.0.0"}`))
			c.internet.serve(at+".mod", []byte(manifest))
			c.internet.serve(at+".zip", files{
				"example.com/greeter@v1.0.0/go.mod": manifest, "example.com/greeter@v1.0.0/text.go": "package greeter\n\nconst Text = \"" + greeting + "\"\n",
			}.zip(c.T))
			copyInto(c.T, c.inHome("tools/go"), output(c.T, "go", "env", "GOROOT")+"/.")
			c.Env = append(c.Env, "GONOSUMDB=example.com", "GOPROXY=https://proxy.golang.org")
			return c.inHome("tools/go/bin")
		},
	},
	"python": {
		files:   files{"requirements.txt": "greeter==1.0\n", ".gitignore": ".venv\n"},
		command: "python3 -m venv --clear .venv; .venv/bin/pip install -r requirements.txt; .venv/bin/python -m greeter", download: "greeter-1.0-py3",
		prepare: func(c *computer) string {
			const wheel = "files.pythonhosted.org/greeter-1.0-py3-none-any.whl"
			c.internet.serve("pypi.org/simple/greeter/", []byte(`<!DOCTYPE html><a href="https://`+wheel+`">greeter-1.0-py3-none-any.whl</a>`))
			c.internet.serve(wheel, files{
				"greeter.py": `print("` + greeting + `")`, "greeter-1.0.dist-info/METADATA": "Metadata-Version: 2.1\nName: greeter\nVersion: 1.0\n",
				"greeter-1.0.dist-info/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n", "greeter-1.0.dist-info/RECORD": "",
			}.zip(c.T))
			// It is a shim, as pyenv has them.
			require.NoError(c.T, os.MkdirAll(c.inHome(".pyenv/versions"), 0o700))
			output(c.T, "python3", "-m", "venv", "--without-pip", c.inHome(".pyenv/versions/3"))
			write(c.T, c.inHome(".pyenv/shims/python3"), "#!/bin/sh\nexec \"$HOME/.pyenv/versions/3/bin/python3\" \"$@\"\n")
			return c.inHome(".pyenv/shims") + ":" + output(c.T, "python3", "-c", "import sys; print(sys.base_prefix)") + "/bin"
		},
	},
	"cargo": {
		files: files{
			"Cargo.toml": "[package]\nname = \"shop\"\nversion = \"0.1.0\"\nedition = \"2021\"\n\n[dependencies]\ngreeter = \"1\"\n", ".gitignore": "target\n",
			"src/main.rs": `fn main() { println!("{}", greeter::TEXT); }`,
		},
		command: "cargo run", download: "greeter/1.0.0/download",
		prepare: func(c *computer) string {
			crate := files{
				"greeter-1.0.0/Cargo.toml": "[package]\nname = \"greeter\"\nversion = \"1.0.0\"\n", "greeter-1.0.0/src/lib.rs": `pub const TEXT: &str = "` + greeting + `";`,
			}.tarball(c.T)
			c.internet.serve("index.crates.io/config.json", []byte(`{"dl":"https://static.crates.io/crates"}`))
			c.internet.serve("index.crates.io/gr/ee/greeter", fmt.Appendf(nil, `{"name":"greeter","vers":"1.0.0","deps":[],"features":{},"cksum":"%x"}`, sha256.Sum256(crate)))
			c.internet.serve("static.crates.io/crates/greeter/1.0.0/download", crate)
			// A distribution's Rust lies among the system's own files, and stays there.
			root := output(c.T, "rustc", "--print", "sysroot")
			if !strings.HasPrefix(root, "/usr") {
				copyInto(c.T, c.inHome(".rustup/toolchains/stable"), root+"/bin", root+"/lib")
				root = c.inHome(".rustup/toolchains/stable")
			}
			for _, name := range []string{"cargo", "rustc"} {
				write(c.T, c.inHome(".cargo/bin/"+name), "#!/bin/sh\nexec "+root+"/bin/"+name+" \"$@\"\n")
			}
			install(c.T, c.inHome(".cargo/bin"), "cc", "ld")
			return c.inHome(".cargo/bin")
		},
	},
	"browser": {
		files: files{
			"server.js": `require("http").createServer((_, answer) => answer.setHeader("Content-Type", "text/html")
				.end("<body><script>document.body.textContent = ['Hello', 'from the library'].join(' ')</script>")).listen(3000)`,
		},
		command: `node server.js & until curl -s localhost:3000 >/dev/null; do sleep 0.1; done
			browser --headless $([ $(id -u) != 0 ] || echo --no-sandbox) --disable-gpu --no-first-run --disable-background-networking --dump-dom http://localhost:3000`,
		prepare: func(c *computer) string {
			require.NoError(c.T, os.MkdirAll(c.inHome("bin"), 0o700))
			require.NoError(c.T, os.Symlink(realPath(c.T, cmp.Or(os.Getenv("AGENTCO_TEST_BROWSER"), "chromium-headless-shell")), c.inHome("bin/browser")))
			return installNode(c) + ":" + c.inHome("bin")
		},
	},
}

// Each project runs twice: in a worktree, and then in the shared folder as another user.
func TestRealProjectsWorkWithNoConfiguration(t *testing.T) {
	t.Parallel()
	for name, p := range projects {
		t.Run(name, func(t *testing.T) {
			c := newComputer(t, options{isolation: model.IsolationWorktree, prepare: func(c *computer) {
				for name, content := range p.files {
					write(t, filepath.Join(c.Dir, name), content)
				}
				c.commit("Add the project")
				c.Env = append(c.Env, harness.Path(p.prepare(c)))
			}})
			inWorktree := c.work(p.command)
			assert.Contains(t, c.printed(inWorktree), greeting)
			if c.Task(inWorktree.TaskID).Status != model.TaskDone {
				require.Equal(t, model.TaskDone, c.accept(inWorktree.TaskID).Status)
			}

			c.Terminate()
			asAnotherUser(c)
			c.Start()
			c.configure(fields{"isolation": model.IsolationShared})
			assert.Contains(t, c.printed(c.work(p.command)), greeting)
			if p.download != "" {
				assert.Equal(t, 1, c.internet.asked(p.download), "the second run has it in its cache")
			}
			assert.Empty(t, c.pending())
			for _, cache := range []string{".npm", "go", ".cache", ".cargo/registry"} {
				assert.NoDirExists(t, c.inHome(cache), "the person's own caches stay as they are")
			}
			// Go's cache is read-only.
			output(t, "chmod", "-R", "u+w", c.Home.Path("caches"))
		})
	}
}
