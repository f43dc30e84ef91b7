// Fieldfuse is a terminal mission console: it sends unlike robots to map a field and fuses their maps.
package main

import (
	"os"

	"fieldfuse/tui/cli"
)

func main() { os.Exit(cli.Main(os.Args[1:])) }
