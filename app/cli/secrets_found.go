package cli

import (
	"github.com/spf13/cobra"

	"github.com/agentco/agentco/app/engine/folders"
)

// allowSecretsFlag adds --allow-secrets, and returns what gives it as a parameter of a query.
func allowSecretsFlag(cmd *cobra.Command, help string) (parameter func() string) {
	allowed := cmd.Flags().Bool("allow-secrets", false, help)
	return func() string {
		if *allowed {
			return "allowSecrets=true"
		}
		return "allowSecrets=false"
	}
}

// warnOfSecrets names the secrets that a task's work has in it.
func (s *session) warnOfSecrets(found []folders.FoundSecret) {
	for _, secret := range found {
		s.out.Remark("Warning: this work has the secret %s.", fileName(secret.String()))
	}
}
