package folders

import "context"

// Snapshot returns a zip of a repository, or of one folder of it, at a ref.
func (fm *Manager) Snapshot(ctx context.Context, url, ref, folder string, maxBytes int) (zipped []byte, tooLarge bool, err error) {
	fetching, cancel := context.WithTimeout(ctx, networkTimeout)
	defer cancel()
	return fm.reader("").Snapshot(fetching, url, ref, folder, maxBytes)
}
