// Command manual prints a page of the manual, with the reference at its end written anew from the code.
// Its argument is the page's path from the top of the repository.
package main

import (
	"fmt"
	"log"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/agentco/agentco/app/cli"
	"github.com/agentco/agentco/app/mcp"
)

// marker is the line of a page below which everything is generated.
const marker = "<!-- \"make generate\" writes the rest of this page. -->\n"

var references = map[string]func(){
	"docs/commands.md": printCommands,
	"docs/mcp.md":      printTools,
}

func main() {
	if len(os.Args) != 2 || references[os.Args[1]] == nil {
		log.Fatal("Name one page: docs/commands.md or docs/mcp.md.")
	}
	path := os.Args[1]
	page, err := os.ReadFile(path)
	if err != nil {
		log.Fatal(err)
	}
	written, _, found := strings.Cut(string(page), marker)
	if !found {
		log.Fatalf("%s lacks the line %s", path, marker)
	}
	fmt.Print(written, marker)
	references[path]()
}

// printCommands prints a table for each group that "agentco --help" has.
func printCommands() {
	root := cli.Commands()
	for _, group := range root.Groups() {
		fmt.Printf("\n### %s\n\n| command | purpose |\n| --- | --- |\n", strings.TrimSuffix(group.Title, ":"))
		for _, cmd := range root.Commands() {
			if cmd.GroupID == group.ID {
				fmt.Printf("| `%s`%s | %s |\n", cmd.Name(), subcommandsOf(cmd), cmd.Short)
			}
		}
	}
}

// subcommandsOf returns their names in brackets, or "" if there are none.
func subcommandsOf(cmd *cobra.Command) string {
	var names []string
	for _, sub := range cmd.Commands() {
		if sub.IsAvailableCommand() {
			names = append(names, sub.Name())
		}
	}
	if len(names) == 0 {
		return ""
	}
	return " (" + strings.Join(names, ", ") + ")"
}

// printTools prints a run's tools, each with the first sentence of its description, and then the assistant's by name.
func printTools() {
	fmt.Print("\n| a run's tool | kinds of run | purpose |\n| --- | --- | --- |\n")
	var assistants []string
	for _, tool := range mcp.Tools() {
		if len(tool.RunKinds) > 0 {
			sentence, _, _ := strings.Cut(strings.TrimSuffix(tool.Description, "."), ". ")
			fmt.Printf("| `%s` | %s | %s |\n", tool.Name, strings.Join(tool.RunKinds, ", "), sentence)
		}
		if tool.ForAssistant {
			assistants = append(assistants, "`"+tool.Name+"`")
		}
	}
	fmt.Printf("\nYour own assistant has %s.\n", strings.Join(assistants, ", "))
}
