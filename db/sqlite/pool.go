package sqlite

import (
	"context"
	"fmt"
	"net/url"
	"path/filepath"
	"sync"

	"github.com/jmoiron/sqlx"
	_ "modernc.org/sqlite" // The driver.
)

// maxCompiled bounds the statements that a pool keeps. The product has fewer,
// but for the combinations of a list's filters.
const maxCompiled = 300

// Pool is a set of connections. It keeps its statements compiled, since
// compiling most of them takes longer than running them.
type Pool struct {
	*sqlx.DB
	mu       sync.Mutex
	compiled map[string]*sqlx.Stmt
}

func Connect(path string, connections int, options string) (*Pool, error) {
	// busy_timeout comes first, so that the pragmas after it wait for a lock too.
	dsn := fmt.Sprintf("file:%s?_pragma=busy_timeout(%d)&%s",
		(&url.URL{Path: filepath.ToSlash(path)}).EscapedPath(), lockWait.Milliseconds(), options)
	db, err := sqlx.Open("sqlite", dsn)
	if err != nil {
		return nil, err
	}
	db.MapperFunc(columnName)
	db.SetMaxOpenConns(connections)
	db.SetMaxIdleConns(connections)
	return &Pool{DB: db, compiled: map[string]*sqlx.Stmt{}}, nil
}

// find returns a kept statement, or nil and whether there is room to keep it.
func (p *Pool) find(query string) (statement *sqlx.Stmt, room bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.compiled[query], len(p.compiled) < maxCompiled
}

// keep compiles statements for later transactions. It takes a connection, so the caller must hold none.
func (p *Pool) keep(ctx context.Context, queries map[string]bool) {
	for query := range queries {
		statement, err := p.PreparexContext(ctx, query) //nolint:sqlclosecheck // It closes with the pool.
		if err != nil {
			return
		}
		p.mu.Lock()
		if p.compiled[query] == nil {
			p.compiled[query] = statement
		} else {
			_ = statement.Close()
		}
		p.mu.Unlock()
	}
}
