package model

// BackupKind says why a backup was made.
//
//agentco:enum
type BackupKind string

// The kinds. BackupReplaced is the database that a restore took the place of, as it was: it is not verified.
const (
	BackupManual   BackupKind = "manual"
	BackupDaily    BackupKind = "daily"
	BackupUpgrade  BackupKind = "upgrade"
	BackupReplaced BackupKind = "replaced"
)

// Backup is a copy of the database in one file.
type Backup struct {
	Path      string     `json:"path"`
	Kind      BackupKind `json:"kind"`
	Format    int64      `json:"format" doc:"The version of its data; 0 if that is unknown."`
	Size      int64      `json:"size" doc:"In bytes."`
	CreatedAt Time       `json:"createdAt" format:"date-time"`
}
