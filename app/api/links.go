package api

import (
	"crypto/rand"
	"maps"
	"sync"
	"time"

	"github.com/agentco/agentco/db/model"
)

const linkLife = 10 * time.Minute

// links are the codes of the browser links that have not been used.
type links struct {
	mu     sync.Mutex
	expiry map[string]time.Time
}

func (l *links) issue() string {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.expiry == nil {
		l.expiry = map[string]time.Time{}
	}
	maps.DeleteFunc(l.expiry, func(_ string, expiry time.Time) bool { return time.Now().After(expiry) })
	code := rand.Text()
	l.expiry[code] = time.Now().Add(linkLife)
	return code
}

func (l *links) redeem(code string) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	expiry := l.expiry[code]
	delete(l.expiry, code)
	if time.Now().After(expiry) {
		return model.Errorf(model.Unauthorized, `This link has been used or has expired. Run "agentco open" for a new one.`)
	}
	return nil
}
