package sqlite

import (
	"database/sql"
	"fmt"
	"net/url"
	"path/filepath"
	"time"

	"github.com/jmoiron/sqlx"
	"modernc.org/sqlite"
)

// Pool is a set of connections, each of which keeps its statements compiled (connection.go).
type Pool struct{ *sqlx.DB }

// Connect returns a pool that opens up to some connections, as they are needed.
func Connect(path string, connections int, options string) (*Pool, error) {
	// busy_timeout comes first, so that the pragmas after it wait for a lock too.
	// On macOS, fsync leaves the data in the drive's cache, and only with fullfsync does a commit outlast a power
	// cut. Every connection has both pragmas, since the last to close makes a checkpoint. Other systems ignore them.
	dsn := fmt.Sprintf("file:%s?_pragma=busy_timeout(%d)&_pragma=fullfsync(ON)&_pragma=checkpoint_fullfsync(ON)&%s",
		(&url.URL{Path: filepath.ToSlash(path)}).EscapedPath(), lockWait.Milliseconds(), options)
	plain, err := sqlite.NewConnector(dsn)
	if err != nil {
		return nil, err
	}
	db := sqlx.NewDb(sql.OpenDB(connector{plain}), "sqlite")
	db.MapperFunc(columnName)
	db.SetMaxOpenConns(connections)
	db.SetMaxIdleConns(connections)
	return &Pool{db}, nil
}

// readerWait is how long a read waits for a connection that is open, before it opens another.
// A new one has to parse the schema and compile each statement again, and holds megabytes from then on.
const readerWait = 20 * time.Millisecond

// readTurns keeps short reads that come together on few connections. Each channel has one value for each connection.
type readTurns struct{ free, unopened chan struct{} }

func newReadTurns(connections int) readTurns {
	turns := readTurns{free: make(chan struct{}, connections), unopened: make(chan struct{}, connections)}
	turns.free <- struct{}{}
	for range connections - 1 {
		turns.unopened <- struct{}{}
	}
	return turns
}

// take waits for a turn, which the caller ends with release.
func (t readTurns) take() {
	select {
	case <-t.free:
		return
	case <-time.After(readerWait):
	}
	select {
	case <-t.free:
	case <-t.unopened:
	}
}

func (t readTurns) release() { t.free <- struct{}{} }
