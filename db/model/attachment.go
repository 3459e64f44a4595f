package model

import (
	"fmt"
	"slices"
	"strings"
)

// The limits of attachments. Every run on a task gets a copy of all that it has.
const (
	MaxAttachmentBytes     = 25 << 20
	MaxTaskAttachmentBytes = 100 << 20
	MaxTaskAttachments     = 100
)

// Attachment is a file on a task.
type Attachment struct {
	Record
	Authorship
	CompanyID string `json:"companyId"`
	TaskID    string `json:"taskId"`
	Name      string `json:"name" doc:"Unique on its task, and safe as the name of a file."`
	Size      int64  `json:"size" doc:"In bytes."`
}

// CheckAttachmentSize refuses a file that is too large, so that a caller can do so before reading it.
func CheckAttachmentSize(name string, size int64) error {
	if size <= MaxAttachmentBytes {
		return nil
	}
	return Errorf(TooLarge, "%s is larger than the limit of %d MB for an attachment. Put it in the workspace instead.", PortableName(name), MaxAttachmentBytes>>20)
}

func CheckRoom(task Task, others []Attachment, size int) error {
	total := int64(size)
	for _, other := range others {
		total += other.Size
	}
	if len(others) < MaxTaskAttachments && total <= MaxTaskAttachmentBytes {
		return nil
	}
	return Errorf(Invalid, "%s has no room for it: a task holds at most %d attachments, of %d MB in all. Remove one first.",
		task.Key, MaxTaskAttachments, MaxTaskAttachmentBytes>>20)
}

// FreeName ignores case, as the file systems of macOS and Windows do.
func FreeName(name string, others []Attachment) string {
	stem, extension := splitExtension(name)
	for n := 2; slices.ContainsFunc(others, func(a Attachment) bool { return strings.EqualFold(a.Name, name) }); n++ {
		name = fmt.Sprintf("%s (%d)%s", stem, n, extension)
	}
	return name
}
