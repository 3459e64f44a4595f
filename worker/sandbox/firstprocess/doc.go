// Package firstprocess is the first process of a sandbox on Linux. A binary that imports it
// becomes that process when its argument is Command.
//
// It runs from the package's init function, and never reaches main. Go initialises a package
// after its imports, and this one has few, so every sandbox is spared the time and memory of the
// binary's other libraries. It must not import net, crypto or another package of Agentco.
package firstprocess

// Command is the argument that makes the binary the first process of a sandbox.
const Command = "sandbox-init"
