// Command openapi prints the API's OpenAPI document.
package main

import (
	"fmt"
	"log"

	"github.com/agentco/agentco/app/api"
)

func main() {
	document, err := api.Document()
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(string(document))
}
