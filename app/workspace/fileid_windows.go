package workspace

// fileID is needed only round a sandbox, which Windows lacks.
func fileID(string) uint64 { return 0 }
