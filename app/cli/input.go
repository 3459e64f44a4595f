package cli

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"strings"

	"github.com/agentco/agentco/app/api"
	"github.com/agentco/agentco/app/cli/terminal"
	"github.com/agentco/agentco/db/model"
)

// readFile reads a file, or for "-" standard input. Of one past the limit it reads a byte more, and no further.
func readFile(path string, limit int64) (content []byte, err error) {
	file := os.Stdin
	if path != "-" {
		file, err = os.Open(path)
		if err != nil {
			return nil, unreadable(path, err)
		}
		defer file.Close()
	}
	content, err = io.ReadAll(io.LimitReader(file, limit+1))
	if err != nil {
		return nil, unreadable(path, err)
	}
	return content, nil
}

// confirmImport follows a preview, and fails unless the person is there and agrees.
func (s *session) confirmImport(question string) error {
	switch {
	case s.out.JSON || !terminal.CanAsk():
		return usagef("Nothing has been imported. Add --yes to do that.")
	case !s.out.Confirm(question):
		s.out.Remark("Nothing has been imported.")
		return errFailed
	}
	return nil
}

func unreadable(path string, err error) error {
	if failed, ok := errors.AsType[*fs.PathError](err); ok {
		err = failed.Err
	}
	return model.Errorf(model.Invalid, "%s cannot be read: %v.", path, err)
}

func orStdin(text string) (string, error) {
	if text != "-" {
		return text, nil
	}
	read, err := readFile(text, api.MaxBody)
	if len(read) > api.MaxBody {
		return "", model.Errorf(model.Invalid, "Standard input is longer than the limit of %d MB. Put the text in a file, and refer to that.", api.MaxBody>>20)
	}
	return strings.TrimRight(string(read), "\r\n"), err
}
