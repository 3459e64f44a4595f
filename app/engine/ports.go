package engine

import (
	"errors"
	"math/rand/v2"
	"net"
	"sync"
)

// The ports of runs are below those that a system hands out by itself, so none is taken by chance before its run listens.
const firstPort, portCount = 20_000, 12_000

// ports gives each live run a port that no other has.
type ports struct{ runs sync.Map }

// take returns a port that is free on this computer, and holds it for a run.
func (p *ports) take(runID string) (int, error) {
	const tries = 200
	for range tries {
		port := firstPort + rand.IntN(portCount)
		if _, taken := p.runs.LoadOrStore(port, runID); taken {
			continue
		}
		listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1), Port: port})
		if err != nil {
			p.runs.Delete(port)
			continue
		}
		return port, listener.Close()
	}
	return 0, errors.New("no port on loopback is free")
}

// hold notes the port of a run that an earlier app started.
func (p *ports) hold(runID string, port int) { p.runs.Store(port, runID) }

func (p *ports) release(runID string) {
	p.runs.Range(func(port, holder any) bool {
		if holder == runID {
			p.runs.Delete(port)
		}
		return true
	})
}
