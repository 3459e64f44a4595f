// Package desktop shows the page in a native window. It is the only package
// that imports Wails, and does so only in builds with the "desktop" tag.
package desktop
