// Package version names this build.
package version

// Number is the release that this build is, or leads up to.
var Number = "0.1.0"
