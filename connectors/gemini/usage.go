package gemini

import (
	"bytes"
	"encoding/json"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/agentco/agentco/connectors"
)

// sessionLog follows Gemini CLI's own record of a session. Over ACP, usage comes only
// at the end of a turn that went well.
type sessionLog struct {
	dir, session string
	tails        map[string]*connectors.Tail
	// counted has the ids of messages, since one is written again whenever it changes.
	counted map[string]bool
	usage   connectors.Usage
}

// openSessionLog skips what the session has used so far, so that only this run is counted.
func openSessionLog(program connectors.Program, session string) *sessionLog {
	c := &sessionLog{dir: filepath.Join(home(program), "tmp"), session: session, tails: map[string]*connectors.Tail{}, counted: map[string]bool{}}
	c.read()
	c.usage = connectors.Usage{}
	return c
}

// read adds the model's new answers to the usage, and reports whether there were any.
func (c *sessionLog) read() (grew bool) {
	const shortID = 8
	paths, _ := fs.Glob(os.DirFS(c.dir), "*/chats/session-*-"+c.session[:min(shortID, len(c.session))]+".jsonl")
	for _, path := range paths {
		if c.tails[path] == nil {
			c.tails[path] = &connectors.Tail{}
		}
		c.tails[path].Read(filepath.Join(c.dir, path), func(line []byte) {
			var m struct {
				ID, Model string
				Tokens    *struct{ Input, Output, Cached, Thoughts int64 }
			}
			if !bytes.Contains(line, []byte(`"tokens"`)) || json.Unmarshal(line, &m) != nil || m.Tokens == nil || c.counted[m.ID] {
				return
			}
			c.counted[m.ID], c.usage.Model, grew = true, m.Model, true
			c.usage.InputTokens += m.Tokens.Input
			c.usage.CachedTokens += m.Tokens.Cached
			c.usage.OutputTokens += m.Tokens.Output + m.Tokens.Thoughts
		})
	}
	return grew
}
