package sqlite

import (
	"context"
	"database/sql/driver"
	"errors"
	"fmt"
)

// maxCompiled bounds the statements that a connection keeps. The product has fewer,
// but for the combinations of a list's filters.
const maxCompiled = 300

// driverConnection and driverStatement are what database/sql uses of the driver's.
type (
	driverConnection interface {
		driver.Conn
		driver.ConnBeginTx
		driver.ConnPrepareContext
		driver.ExecerContext
		driver.QueryerContext
		driver.Pinger
		driver.SessionResetter
		driver.Validator
	}
	driverStatement interface {
		driver.Stmt
		driver.StmtExecContext
		driver.StmtQueryContext
	}
)

// connector opens connections that keep their statements.
type connector struct{ driver.Connector }

func (c connector) Connect(ctx context.Context) (driver.Conn, error) {
	opened, err := c.Connector.Connect(ctx)
	if err != nil {
		return nil, err
	}
	full, ok := opened.(driverConnection)
	if !ok {
		return nil, errors.Join(fmt.Errorf("the driver's %T lacks a method", opened), opened.Close())
	}
	return &connection{driverConnection: full, compiled: map[string]driverStatement{}}, nil
}

// connection keeps its statements compiled, since compiling most of them takes longer
// than running them. database/sql gives it to one goroutine at a time.
type connection struct {
	driverConnection
	compiled map[string]driverStatement
}

func (c *connection) PrepareContext(ctx context.Context, query string) (driver.Stmt, error) {
	if statement, found := c.compiled[query]; found {
		return keptStatement{statement}, nil
	}
	prepared, err := c.driverConnection.PrepareContext(ctx, query)
	if err != nil {
		return nil, err
	}
	statement, ok := prepared.(driverStatement)
	if !ok || len(c.compiled) >= maxCompiled {
		return prepared, nil
	}
	c.compiled[query] = statement
	return keptStatement{statement}, nil
}

func (c *connection) Close() (err error) {
	for _, statement := range c.compiled {
		err = errors.Join(err, statement.Close())
	}
	return errors.Join(err, c.driverConnection.Close())
}

// keptStatement closes with its connection.
type keptStatement struct{ driverStatement }

func (keptStatement) Close() error { return nil }
