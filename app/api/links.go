package api

import (
	"crypto/rand"
	"maps"
	"strings"
	"sync"
	"time"

	"github.com/agentco/agentco/db/model"
)

const linkLife = 10 * time.Minute

// links are the codes of the browser links and pairings that have not been used.
type links struct {
	mu     sync.Mutex
	byCode map[string]link
}

// link is what a code can be traded for.
type link struct {
	token  TokenFields
	expiry time.Time
}

// newPairingCode returns a code that is short enough to type. Its 60 bits need no limit on wrong
// guesses, with which a stranger could keep a phone from being paired: a million guesses a second
// find a code in its ten minutes less than once in a billion times.
func newPairingCode() string {
	text := rand.Text()
	return text[:4] + "-" + text[4:8] + "-" + text[8:12]
}

// asIssued undoes what typing does to a code. A code has no 0, 1 or 8, so those are the letters that they look like.
func asIssued(typed string) string {
	return strings.NewReplacer("-", "", " ", "", "0", "O", "1", "I", "8", "B").Replace(strings.ToUpper(typed))
}

// issue makes a code good for one token, and returns when it expires.
func (l *links) issue(code string, token TokenFields) time.Time {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.byCode == nil {
		l.byCode = map[string]link{}
	}
	maps.DeleteFunc(l.byCode, func(_ string, old link) bool { return time.Now().After(old.expiry) })
	// By the wall clock, which unlike the monotonic one goes on while the computer sleeps.
	expiry := time.Now().Round(0).Add(linkLife)
	l.byCode[asIssued(code)] = link{token, expiry}
	return expiry
}

func (l *links) redeem(typed string) (TokenFields, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	code := asIssued(typed)
	found := l.byCode[code]
	delete(l.byCode, code)
	if time.Now().After(found.expiry) {
		return TokenFields{}, model.Errorf(model.Unauthorized, `This code is wrong, has been used or has expired. Get a new one with "agentco phone pair", or for a browser on the computer with "agentco open".`)
	}
	return found.token, nil
}
