package worker

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"
)

// fingerprintsFile is in a run's folder, and goes with it.
const fingerprintsFile = "fingerprints"

// fingerprints are salted hashes by which the app recognises the secrets of a live run. After a
// restart the app may no longer know a value, because its environment has changed or the secret was
// replaced. The agent still has the value, and may send it to the app.
type fingerprints struct {
	Salt string `json:"salt"`
	// ByHint groups the fingerprints by hintOf, longest first. A text is hashed only where its hint
	// matches, which is almost nowhere.
	ByHint map[uint16][]fingerprint `json:"byHint"`
}

type fingerprint struct {
	Name   string `json:"name"`
	Length int    `json:"length"`
	Hash   string `json:"hash"`
}

// hintOf is a quick checksum of the first minSecret bytes of a text.
func hintOf(text string) uint16 {
	var sum uint32
	for i := range minSecret {
		sum = (sum + uint32(text[i])) * 2654435761
	}
	return uint16(sum >> 16)
}

func (f fingerprints) hashOf(text string) string {
	sum := sha256.Sum256([]byte(f.Salt + text))
	return hex.EncodeToString(sum[:])
}

// writeFingerprints leaves the fingerprints of a run's secrets for the app.
func (f folder) writeFingerprints(r *Redactor) error {
	all := fingerprints{Salt: rand.Text(), ByHint: map[uint16][]fingerprint{}}
	for _, secret := range r.long {
		hint := hintOf(secret.text)
		all.ByHint[hint] = append(all.ByHint[hint], fingerprint{secret.name, len(secret.text), all.hashOf(secret.text)})
	}
	text, err := json.Marshal(all)
	if err != nil {
		return err
	}
	return os.WriteFile(f.path(fingerprintsFile), text, 0o600)
}

// RecogniseSecrets makes a Redactor also remove the secrets that the worker was started with.
func (h *Handle) RecogniseSecrets(r *Redactor) error {
	text, err := os.ReadFile(h.folder.path(fingerprintsFile))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return fmt.Errorf("cannot read the fingerprints of the run's secrets: %w", err)
	}
	return json.Unmarshal(text, &r.fingerprints)
}

func (f fingerprints) replace(text string) string {
	if len(f.ByHint) == 0 {
		return text
	}
	var replaced strings.Builder
	copied := 0
	for at := 0; at+minSecret <= len(text); at++ {
		for _, p := range f.ByHint[hintOf(text[at:])] {
			if end := at + p.Length; end <= len(text) && f.hashOf(text[at:end]) == p.Hash {
				replaced.WriteString(text[copied:at] + placeholderFor(p.Name))
				at, copied = end-1, end
				break
			}
		}
	}
	return replaced.String() + text[copied:]
}
