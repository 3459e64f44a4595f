package engine

import "cmp"

// PageURL returns the address at which the person reaches the page, with no slash at its end:
// that of their proxy or tunnel if they have one, and else this computer's.
func (e *Engine) PageURL() string { return cmp.Or(e.Settings.Get().PublicURL, e.URL) }
