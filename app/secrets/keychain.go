package secrets

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/zalando/go-keyring"
)

const (
	service        = "Agentco"
	switchVariable = "AGENTCO_KEYCHAIN"
	// patience is the default grace of a stop, which waits for a run's start.
	patience = 5 * time.Second
)

var (
	errAbsent = errors.New("no system keychain was found")
	errOff    = errors.New(switchVariable + " is off")
	errGone   = errors.New("the system keychain no longer has it, so it must be set again")
	errSilent = errors.New("the system keychain does not answer, and may be waiting to be unlocked")
)

// keychain is the system's, with a bound on every wait.
type keychain struct {
	// turn is held until a call returns, also one that was given up on. So a
	// locked keychain shows one prompt, and a delete never overtakes a write.
	turn chan struct{}
	// overdue is the call that was given up on last. It is closed when that returns.
	overdue atomic.Pointer[chan struct{}]
	// parts caches values by account. An account's value never changes.
	parts sync.Map
}

func newKeychain() *keychain { return &keychain{turn: make(chan struct{}, 1)} }

func (k *keychain) call(do func() error) (err error) {
	if strings.EqualFold(os.Getenv(switchVariable), "off") {
		return errOff
	}
	if overdue := k.overdue.Load(); overdue != nil {
		select {
		case <-*overdue:
		default:
			return errSilent
		}
	}
	timeout := time.After(patience)
	select {
	case k.turn <- struct{}{}:
	case <-timeout:
		return errSilent
	}
	done, result := make(chan struct{}), make(chan error, 1)
	go func() {
		result <- ifPresent(do)
		close(done)
		<-k.turn
	}()
	select {
	case err = <-result:
	case <-timeout:
		k.overdue.Store(&done)
		return errSilent
	}
	switch {
	case err == nil || errors.Is(err, errAbsent):
		return err
	case errors.Is(err, keyring.ErrNotFound):
		return errGone
	default:
		return fmt.Errorf("the system keychain refused, and may be locked (%w)", err)
	}
}

// ifPresent calls do only if this session has a keychain.
func ifPresent(do func() error) error {
	if err := present(); err != nil {
		return err
	}
	return do()
}

// noKeychain reports whether err says that there is no keychain to use, so that values go in the file.
func noKeychain(err error) bool { return errors.Is(err, errAbsent) || errors.Is(err, errOff) }

// find fails unless there is a keychain that answers.
func (k *keychain) find() error { return k.call(func() error { return nil }) }

func (k *keychain) read(accounts []string) (string, error) {
	var value strings.Builder
	for _, account := range accounts {
		if _, cached := k.parts.Load(account); !cached {
			if err := k.call(func() error {
				part, err := keyring.Get(service, account)
				if err != nil {
					return err
				}
				k.parts.Store(account, part)
				return nil
			}); err != nil {
				return "", err
			}
		}
		part, _ := k.parts.Load(account)
		fmt.Fprint(&value, part)
	}
	return value.String(), nil
}

// write reads the part back, since the copy in the file may be dropped next.
func (k *keychain) write(account, part string) error {
	if err := k.call(func() error { return keyring.Set(service, account, part) }); err != nil {
		return err
	}
	stored, err := k.read([]string{account})
	if err != nil {
		return err
	}
	if stored != part {
		return errors.New("the system keychain returned something else than it was given")
	}
	return nil
}

func (k *keychain) remove(account string) error {
	return k.call(func() error {
		if err := keyring.Delete(service, account); !errors.Is(err, keyring.ErrNotFound) {
			return err
		}
		return nil
	})
}
