package cli

import (
	"io"

	"github.com/alecthomas/kong"
	"github.com/posener/complete"
	"github.com/willabides/kongplete"

	"fieldfuse/profiles"
)

type completionCommand struct {
	Shell string `arg:"" enum:"bash,zsh,fish" help:"One of ${enum}."`
}

func (*completionCommand) Help() string {
	return "Put one of these in the shell's start-up file.\n\n" +
		"Examples:\n\n    source <(fieldfuse completion bash)\n    source <(fieldfuse completion zsh)\n    fieldfuse completion fish | source"
}

// completionScripts have each shell ask this program, and fall back on file names. The library's own
// are only for the login shell, and offer no files.
var completionScripts = map[string]string{
	"bash": "complete -o default -C fieldfuse fieldfuse\n",
	"zsh":  "(( $+functions[compdef] )) || { autoload -U compinit && compinit; }\nautoload -U +X bashcompinit && bashcompinit\ncomplete -o default -C fieldfuse fieldfuse\n",
	"fish": "complete -c fieldfuse -a '(env COMP_LINE=(commandline -cp) fieldfuse)'\n",
}

func (c *completionCommand) Run(env *environment) error {
	_, err := io.WriteString(env.out, completionScripts[c.Shell])
	return err
}

// answerShell exits if it is a shell that is asking for completions.
func answerShell(parser *kong.Kong) {
	builtins := complete.PredictSet(profiles.Builtins()...)
	kongplete.Complete(parser, kongplete.WithPredictors(map[string]complete.Predictor{
		"builtin": builtins, "profile": complete.PredictOr(builtins, complete.PredictFiles("*.toml")),
	}))
}
